// The overview's part on the heap: a plot of what was live, and the lines that allocated it.

import { functionLink } from "../actions";
import type { Heap, HeapMoment } from "../api";
import { h, svg } from "../dom";
import type { Child } from "../dom";
import { formatTime, formatValue } from "../format";
import { indexOfMetric } from "../metrics";
import type { Session } from "../session";

const WIDTH = 900;
const HEIGHT = 160;
const LABEL_HEIGHT = 18;
const COLUMNS = ["peak", "leaked", "allocations", "temporary", "allocated", "regrowths"];

function plot(session: Session, { moments, holders, peak }: Heap): Child {
  const highest = moments[peak];
  const end = moments.at(-1)?.at;
  if (!highest || !end) return false;
  const x = (at: number) => (WIDTH * at) / end;
  const y = (bytes: number) => HEIGHT - ((HEIGHT - LABEL_HEIGHT) * bytes) / highest.bytes;
  const area = (name: string, title: string, top: (moment: HeapMoment) => number) => {
    const edge = moments.map((each) => `${x(each.at)},${y(top(each))}`);
    const points = [`0,${HEIGHT}`, ...edge, `${WIDTH},${HEIGHT}`].join(" ");
    return svg("polygon", { class: name, points }, svg("title", {}, title));
  };
  // Each is drawn over the ones above it.
  const layers = holders.map((id, number) =>
    area(`holder-${number}`, session.info(id).label, ({ held }) =>
      held.slice(0, number + 1).reduce((all, each) => all + each, 0),
    ),
  );
  const entry = (shade: string, name: Child) => h("span", "label", h("i", shade), name);
  const label = `peak: ${formatValue("peak", highest.bytes)} after ${formatTime(highest.at)}`;
  const at = x(highest.at);
  const isLate = at > WIDTH / 2;
  return [
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `The live heap; ${label}` },
      area("holder-others", "others", ({ bytes }) => bytes),
      layers.reverse(),
      svg("line", { class: "peak", x1: at, x2: at, y1: 0, y2: HEIGHT }),
      svg(
        "text",
        { x: at + (isLate ? -5 : 5), y: 12, "text-anchor": isLate ? "end" : "start" },
        label,
      ),
    ),
    h(
      "p",
      "key faint",
      holders.map((id, number) => entry(`holder-${number}`, functionLink(session, id, "function"))),
      entry("holder-others", `others, over ${formatTime(end)}`),
    ),
  ];
}

export function heapSection(session: Session, heap: Heap): HTMLElement {
  const rows = heap.sites.map(({ id, place, sizes, amounts }) =>
    h(
      "tr",
      {},
      COLUMNS.map((figure) => {
        const value = amounts[indexOfMetric(figure)];
        return h("td", {}, value ? formatValue(figure, value) : "");
      }),
      h("td", {}, sizes),
      h(
        "td",
        {},
        h("div", "label", functionLink(session, id, "function"), h("span", "place", place)),
      ),
    ),
  );
  const heading = COLUMNS.map((figure) =>
    h("th", {}, h("a", { href: session.linkTo({ view: "up", figure }) }, figure)),
  );
  return h(
    "section",
    { class: "heap", "aria-label": "Heap" },
    h("h2", {}, "Heap"),
    h("p", "faint", heap.text),
    plot(session, heap),
    h("table", {}, h("tr", {}, heading, h("th", {}, "sizes"), h("th", {})), rows),
  );
}
