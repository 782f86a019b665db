// The columns beside the source, and the heat that they give each line.

import type { Compared, SourceLine } from "../api";
import { h } from "../dom";
import type { Child } from "../dom";
import {
  CHANGE_TITLES,
  amount,
  cellClass,
  changeCell,
  isByChance,
  valueCell,
  valueOf,
} from "../figures";
import type { Column, Lens } from "../figures";
import { formatEachTime } from "../format";

export const LINE_HEIGHT = 18;

interface Margin {
  title: string;
  help: string;
  column: Column;
  lens: Lens;
}

export function eachTitle(): HTMLElement {
  const title = "The time of one execution of the line, with the code that it inlines";
  return h("span", { class: "cell value each", title }, "Each");
}

export function eachCell(ns: number | undefined): HTMLElement {
  return h("span", "cell value each", ns !== undefined && formatEachTime(ns));
}

/** From -1 to 1. */
export function heatStyle(heat: number): string {
  return `--heat:${Math.round(38 * Math.abs(heat) ** 0.7)}%`;
}

export function neverRan(line: SourceLine | undefined): boolean {
  return line?.costs !== undefined && valueOf(line.costs, "calls", "calls") === 0;
}

/** Where lines have no counts, their calls take that place. */
function withCallsAsCount(line: SourceLine): Compared {
  const move = (costs: Compared["costs"]) => costs && { ...costs, self: costs.total };
  return { costs: move(line.costs), base: move(line.base) };
}

export class Margins {
  private readonly shown: Margin[];
  private readonly hasCounts: boolean;
  private readonly hasEach: boolean;
  /** By line, from -1 to 1; below zero only where a comparison shows a gain. */
  readonly heats: Map<number, number>;

  constructor(lines: SourceLine[], lens: Lens) {
    const { figure, mode } = lens;
    const isKnown = (column: Column, name: string) =>
      lines.some((line) => valueOf(line.costs, column, name) !== null);
    this.hasCounts = isKnown("calls", "calls");
    this.hasEach = figure === "time" && !mode && lines.some((line) => line.eachNs !== undefined);
    const hasSelf = isKnown("self", figure);
    const count: Margin = {
      title: this.hasCounts ? "Count" : "Calls",
      help: this.hasCounts
        ? "How often control entered the line"
        : "The calls that the line made. On a function's first line, the calls of that function",
      column: "calls",
      lens: { ...lens, figure: "calls" },
    };
    const total: Margin = {
      title: `Total ${figure}`,
      help: hasSelf
        ? "With the calls that the line made"
        : "Of the calls that the line made. On a function's first line, of the whole function",
      column: "total",
      lens,
    };
    const own = hasSelf ? figure : "cycles";
    const self: Margin = {
      title: `Self ${own}`,
      help: "Of the line's own code",
      column: "self",
      lens: { ...lens, figure: own },
    };
    const measure = figure === "calls" ? count : hasSelf ? self : total;
    const candidates = figure === "calls" ? [count] : [count, total, self];
    this.shown = candidates.filter((margin) =>
      isKnown(margin === count && !this.hasCounts ? "total" : margin.column, margin.lens.figure),
    );
    // A comparison has two cells for each, and the source needs room too.
    if (mode && this.shown.length === 3) this.shown = [count, measure];

    const cost = (line: SourceLine) => {
      const item = this.itemFor(line, measure.column);
      const now = amount(item.costs, measure.column, figure);
      if (!mode || mode === "absolute") return now;
      return isByChance(item, measure.column, figure)
        ? 0
        : now - amount(item.base, measure.column, figure);
    };
    const hottest = lines.reduce((most, line) => Math.max(most, Math.abs(cost(line))), 1);
    this.heats = new Map(lines.map((line) => [line.line, cost(line) / hottest]));
  }

  private itemFor(line: SourceLine, column: Column): Compared {
    return column === "calls" && !this.hasCounts ? withCallsAsCount(line) : line;
  }

  titles(): Child {
    const titles = this.shown.map(({ title, help, lens }) => {
      const kind = cellClass(lens.figure);
      return [
        h("span", { class: kind, title: `${title}. ${help}` }, title),
        lens.mode && h("span", `${kind} rough`, CHANGE_TITLES[lens.mode]),
      ];
    });
    return [titles, this.hasEach && eachTitle()];
  }

  cells(line: SourceLine | undefined): Child {
    const cells = this.shown.map(({ column, lens }) => {
      const blank = () => h("span", cellClass(lens.figure));
      if (!line) return [blank(), lens.mode && blank()];
      const item = this.itemFor(line, column);
      const cell = valueCell(item, column, lens);
      if (!amount(item.costs, column, lens.figure))
        cell.textContent = neverRan(line) && column === "calls" ? "never" : "";
      return [cell, lens.mode && changeCell(item, column, lens, lens.mode)];
    });
    return [cells, this.hasEach && eachCell(line?.eachNs)];
  }
}
