// The overview's part on how cost grows with the input. Both axes are logarithmic, so a steeper
// line is a higher order.

import type { Growth, Trend } from "../api";
import { h, svg } from "../dom";
import type { Child } from "../dom";
import { formatCount, formatValue } from "../format";
import { fitName } from "../names";

const WIDTH = 900;
const HEIGHT = 220;
const MARGIN = { left: 70, right: 50, top: 10, bottom: 20 };
const MOST_PLOTTED = 5;

type Point = [size: number, cost: number];

/** From the least and the greatest of `values` to the two ends. */
function scale(values: number[], from: number, to: number): (value: number) => number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (value) => from + ((to - from) * Math.log(value / least)) / (Math.log(most / least) || 1);
}

function plot({ metric, sizes, predicted_for: later, functions }: Growth): Child {
  const shown = functions.slice(0, MOST_PLOTTED).map(({ name, self }) => ({
    name,
    measured: sizes.map((size, at): Point => [size, self.values[at] ?? 0]).filter(([, y]) => y > 0),
    predicted: (self.predicted ?? 0) >= 1 ? [[later, self.predicted] as Point] : [],
  }));
  const costs = shown.flatMap((each) => [...each.measured, ...each.predicted]).map(([, y]) => y);
  if (!costs.length) return false;
  const x = scale([...sizes, later], MARGIN.left, WIDTH - MARGIN.right);
  const y = scale(costs, HEIGHT - MARGIN.bottom - 5, MARGIN.top);
  const line = (points: Point[], kind: string) =>
    svg("polyline", { class: kind, points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") });
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Self ${metric} by size` },
    shown.map(({ name, measured, predicted }, number) =>
      svg(
        "g",
        { class: `holder-${number}` },
        svg("title", {}, name),
        line(measured, "measured"),
        line([...measured.slice(-1), ...predicted], "predicted"),
        measured.map(([size, cost]) => svg("circle", { cx: x(size), cy: y(cost), r: 3 })),
      ),
    ),
    [...sizes, later].map((size) =>
      svg("text", { x: x(size), y: HEIGHT - 4, "text-anchor": "middle" }, formatCount(size)),
    ),
    [Math.min(...costs), Math.max(...costs)].map((cost) =>
      svg(
        "text",
        { x: MARGIN.left - 12, y: y(cost) + 4, "text-anchor": "end" },
        formatValue(metric, cost),
      ),
    ),
  );
}

export function growthSection(growth: Growth): HTMLElement {
  const { metric, sizes, predicted_for: later } = growth;
  const row = ({ self, total }: { self: Trend; total: Trend }, ...label: Child[]) =>
    h(
      "tr",
      {},
      [
        self.order ?? "?",
        total.order ?? "?",
        formatValue(metric, self.values.at(-1) ?? 0),
        self.predicted === null ? "" : `~${formatValue(metric, self.predicted)}`,
      ].map((text) => h("td", {}, text)),
      h("td", {}, h("div", "label", label)),
    );
  const titles = [
    "self",
    "total",
    `self at ${formatCount(sizes.at(-1) ?? 0)}`,
    `at ${formatCount(later)}`,
    "",
  ];
  const { order } = growth.whole;
  return h(
    "section",
    { class: "growth", "aria-label": "Growth" },
    h("h2", {}, "Growth"),
    h(
      "p",
      "faint",
      `The total of ${metric} ${order ? `is of order ${order}` : "fits no order"}. `,
      "Dashed lines are predictions, and ? means that no order fits.",
    ),
    plot(growth),
    h(
      "table",
      {},
      h(
        "tr",
        {},
        titles.map((title) => h("th", {}, title)),
      ),
      growth.functions.map((each, number) =>
        row(each, h("i", number < MOST_PLOTTED ? `holder-${number}` : ""), fitName(each.name, 80)),
      ),
      growth.loops.map((each) =>
        row(
          each,
          h("i"),
          `a loop in ${fitName(each.function, 60)}`,
          h("span", "place", `${each.file?.split("/").at(-1) ?? ""}:${each.line ?? ""}`),
        ),
      ),
    ),
  );
}
