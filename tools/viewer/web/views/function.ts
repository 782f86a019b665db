// A function's page: its figures, its callers and callees by call site, and how
// long its calls took.

import { actionButtons, functionLink } from "../actions";
import type { Durations, FunctionPage, Id, SlowCall } from "../api";
import { fill, h, messageOf, notice } from "../dom";
import type { Child } from "../dom";
import { amount, columnsFor, figureCells, figureHeading } from "../figures";
import { formatCount, formatInstant, formatTime } from "../format";
import { functionHeading } from "../inspector";
import { shortName } from "../names";
import { neighbourLists } from "../neighbours";
import type { Session, View } from "../session";
import { formatInterval } from "../state";

const POLL_MS = 250;

export class FunctionView implements View {
  readonly element = h("div", { class: "view page function-page", tabindex: -1 });
  readonly keyboard = this.element;
  private shown = "";

  constructor(private readonly session: Session) {}

  async update(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    if (!session.selected) throw new Error("No function ran.");
    const page = await session.askFunction(session.selected);
    if (!isCurrent()) return;
    const durations = h("section", { class: "durations", "aria-label": "Durations" });
    const isShortened = page.name !== session.info(page.id).label || page.symbol !== page.name;
    fill(
      this.element,
      functionHeading(session, page),
      actionButtons(session, page.id, "Details"),
      isShortened &&
        h(
          "details",
          {},
          h("summary", {}, "Full name and symbol"),
          h("code", {}, page.name),
          h("code", {}, page.symbol),
        ),
      h("div", "beside", this.figures(page), session.summary.timeline && durations),
      neighbourLists(session, page, false),
    );
    if (this.shown !== page.id) this.element.scrollTop = 0;
    this.shown = page.id;
    if (session.summary.timeline) await this.showDurations(durations, page.id);
  }

  private figures(page: FunctionPage): HTMLElement {
    const { summary, lens } = this.session;
    // All the rows have the same columns, whatever their units.
    const layout = { ...lens, figure: "time" };
    const columns = columnsFor(layout, ["self", "total", "each"], summary);
    const rows = summary.figures.map((figure) => {
      const own = { ...lens, figure, whole: amount(summary.sum.costs, "self", figure) };
      const shown =
        figure === "calls"
          ? ["calls" as const]
          : columns.filter((column) => figure !== "samples" || column !== "each");
      return h(
        "div",
        { class: "row", "data-figure": figure },
        h("span", { class: "cell caption", title: figure }, figure),
        figureCells(page, shown, own),
      );
    });
    const heading = h(
      "div",
      "row heading",
      h("span", "cell caption"),
      figureHeading(columns, layout),
    );
    return h(
      "section",
      { class: "list figures", "aria-label": "Figures" },
      h("h2", {}, "Figures"),
      heading,
      rows,
    );
  }

  /** Reading a long timeline takes a while, in which the rest of the page is of use. */
  private async showDurations(section: HTMLElement, id: Id): Promise<void> {
    const heading = h("h2", {}, "Durations", h("span", "faint", "over the whole timeline"));
    try {
      const { progress, lengths } = await this.session.ask("durations", { fn: id });
      if (progress === undefined) {
        fill(
          section,
          heading,
          lengths
            ? this.describe(id, lengths)
            : h("p", "faint", "The timeline has no whole call of this function."),
        );
        return;
      }
      fill(
        section,
        heading,
        h("p", "faint", h("progress", { value: progress }), " Reading the events"),
      );
      setTimeout(() => {
        if (section.isConnected) void this.showDurations(section, id);
      }, POLL_MS);
    } catch (problem) {
      fill(section, heading, notice("note", messageOf(problem)));
    }
  }

  private describe(id: Id, lengths: NonNullable<Durations["lengths"]>): Child {
    const { histogram } = lengths;
    const tallest = Math.max(...histogram.map(([, , count]) => count));
    const bars = histogram.map(([from, to, count]) =>
      h(
        "div",
        { title: `${formatCount(count, "call")} from ${formatTime(from)} to ${formatTime(to)}` },
        h("i", { style: `height:${count ? Math.max(3, (100 * count) / tallest) : 0}%` }),
      ),
    );
    const statistics = (["min", "median", "mean", "p99", "max"] as const).map((name) =>
      h(
        "div",
        { "data-statistic": name, "data-value": lengths[name] },
        h("b", {}, formatTime(lengths[name])),
        name,
      ),
    );
    const axis = h(
      "div",
      "axis faint",
      h("span", {}, formatTime(histogram[0]?.[0] ?? 0)),
      h("span", {}, "each bar doubles"),
      h("span", {}, formatTime(histogram.at(-1)?.[1] ?? 0)),
    );
    return [
      h(
        "div",
        "spread",
        h("div", "statistics", statistics),
        h("div", "chart", h("div", "histogram", bars), axis),
      ),
      lengths.slowest.map((call, at) => this.slowCall(id, call, at)),
    ];
  }

  private slowCall(id: Id, call: SlowCall, rank: number): HTMLElement {
    const { session } = this;
    // A duration leaves out the probes' time, so the call is wider than that.
    const window = formatInterval(
      call.start - call.duration / 2,
      call.start + 3 * call.duration + 100,
    );
    const href = session.linkTo({
      view: "timeline",
      fn: session.reference(id),
      window,
      call: `${call.lane}-${call.start}`,
    });
    const text = `${rank ? "" : "Slowest: "}${formatTime(call.duration)} at ${formatInstant(call.start, 1000)}`;
    const callers = call.callers.map((caller) => [
      " ← ",
      functionLink(session, caller, "function", shortName(session.info(caller).label)),
    ]);
    return h(
      "div",
      "slow",
      session.backend.isOffline
        ? text
        : h("a", { href, title: "Show this call in the timeline" }, text),
      h("span", "stack faint", callers),
    );
  }
}
