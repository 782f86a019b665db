// The first view: what ran and how it ended, the hottest functions, and the hot path.

import { functionLink } from "../actions";
import type { Figure, Row, Subject } from "../api";
import { fill, h, notice } from "../dom";
import type { Child } from "../dom";
import { amount, changeCell, columnsFor, figureCells, figureHeading } from "../figures";
import type { Column } from "../figures";
import { formatCount, formatExact, formatTime, formatValue } from "../format";
import { coarseTag, functionName, presenceTag } from "../names";
import type { Session, View } from "../session";
import { adviceSection, askAdvice } from "./advice";
import { concurrencySections } from "./concurrency";
import { growthSection } from "./growth";
import { heapSection } from "./heap";

const NUM_HOTTEST = 15;

function describeRuns(subject: Subject, role: string): Child {
  const more = subject.numRuns - subject.runs.length;
  return [
    subject.runs.map((run) => {
      const facts = [
        run.pid > 0 && `pid ${run.pid}`,
        run.host && `on ${run.host}`,
        run.numSets > 1 ? formatCount(run.numSets, "set") : run.path,
      ]
        .filter(Boolean)
        .join(" · ");
      const ending = run.ending + (run.elapsed ? ` after ${formatTime(run.elapsed)}` : "");
      return h(
        "div",
        "run",
        role !== "" && h("span", "tag", role),
        h("code", { title: run.command }, run.command),
        h("span", "ending", ending),
        h("span", "faint", facts),
      );
    }),
    more > 0 && h("div", "run faint", `and ${formatCount(more, "more profile")}`),
  ];
}

export class Overview implements View {
  readonly element = h("div", { class: "view page overview", tabindex: -1 });
  readonly keyboard = this.element;

  constructor(private readonly session: Session) {}

  async update(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    const { summary, lens } = session;
    const { figure, mode } = lens;
    const columns = columnsFor(lens, ["self", "total", "calls"], summary);
    const [hottest, path] = await Promise.all([
      session.ask("rows", { kind: "flat", figure, mode, sort: columns[0], limit: NUM_HOTTEST }),
      session.ask("hotpath", { figure }),
    ]);
    if (!isCurrent()) return;
    const pathColumns: Column[] =
      figure === "calls"
        ? ["total", "calls"]
        : columnsFor(lens, ["total", "self", "calls"], summary);
    const node = path.rows.map((row) => row.key).join(".");
    fill(
      this.element,
      h(
        "section",
        "runs",
        describeRuns(summary, summary.old ? "new" : ""),
        summary.old && describeRuns(summary.old, "old"),
      ),
      summary.warnings.map((text) => notice("warning", text)),
      summary.notes.map((text) => notice("note", text)),
      h(
        "section",
        "tiles",
        summary.figures.map((each) => this.tile(each)),
        h(
          "a",
          { class: "tile", href: session.linkTo({ view: "functions" }) },
          h("b", {}, formatCount(summary.numFunctions)),
          "functions ran",
        ),
        summary.timeline &&
          h(
            "a",
            { class: "tile", href: session.linkTo({ view: "timeline" }) },
            h("b", {}, formatCount(summary.timeline.events)),
            "events",
          ),
      ),
      summary.growth && growthSection(summary.growth),
      summary.heap && heapSection(session, summary.heap),
      this.list(
        mode && mode !== "absolute" ? "Greatest changes" : "Hottest functions",
        h("a", { href: session.linkTo({ view: "functions" }) }, "all functions"),
        hottest.levels[0]?.rows ?? [],
        columns,
        false,
      ),
      summary.hasTotals &&
        this.list(
          "Hot path",
          h("a", { href: session.linkTo({ view: "down", node }) }, "in the tree"),
          path.rows,
          pathColumns,
          true,
        ),
      summary.concurrency && concurrencySections(session, summary.concurrency),
    );
    const last = this.element.lastElementChild;
    void askAdvice(session).then((advice) => {
      if (advice?.entries.length && last?.parentNode) last.after(adviceSection(session, advice));
    });
  }

  private tile(figure: Figure): HTMLElement {
    const { session } = this;
    const { sum } = session.summary;
    const lens = { ...session.lens, figure };
    const value = amount(sum.costs, "self", figure);
    return h(
      "a",
      {
        class: "tile",
        href: session.linkTo({ figure }),
        title: formatExact(figure, value),
        "aria-current": figure === session.figure && "true",
        "data-figure": figure,
        "data-value": value,
      },
      h("b", {}, formatValue(figure, value)),
      h(
        "span",
        {},
        figure,
        lens.mode && changeCell(sum, session.summary.hasTotals ? "total" : "self", lens, lens.mode),
      ),
    );
  }

  private list(
    title: string,
    link: HTMLElement,
    rows: Row[],
    columns: Column[],
    isPath: boolean,
  ): HTMLElement {
    const { session } = this;
    const { lens } = session;
    const lines = rows.map((row, depth) => {
      const { id = "" } = row;
      const info = session.info(id);
      const name = functionName(info, isPath ? row.recursive === true : undefined);
      const label = h(
        "span",
        "cell label",
        isPath &&
          depth > 0 &&
          h("span", { class: "descent", style: `width:${Math.min(depth, 24) * 8 + 8}px` }, "↳"),
        functionLink(session, id, "function", name),
        row.coarse && coarseTag(),
        lens.mode && presenceTag(row),
        h("span", "place", info.place || info.module),
      );
      return h("div", { class: "row", "data-fn": id }, figureCells(row, columns, lens), label);
    });
    return h(
      "section",
      { class: "list", "aria-label": title },
      h("h2", {}, title, link),
      h("div", "row heading", figureHeading(columns, lens), h("span", "cell label", "Function")),
      lines.length ? lines : h("div", "row faint", "Nothing was recorded."),
    );
  }
}
