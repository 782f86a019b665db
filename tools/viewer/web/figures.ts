// Reads figures out of answers, and makes the cells that show them.

import type { Compared, Costs, Figure, Summary } from "./api";
import { clamp, h } from "./dom";
import {
  formatCount,
  formatDelta,
  formatExact,
  formatRatio,
  formatShare,
  formatValue,
} from "./format";
import { indexOfMetric, isUsual, unitOf } from "./metrics";
import type { Mode } from "./state";

export type Column = "self" | "total" | "calls" | "each";

/** How figures are to be shown. There is a mode only in a comparison. */
export interface Lens {
  figure: Figure;
  mode: Mode | undefined;
  /** What shares are of. */
  whole: number;
}

/** A time that rests on fewer is shown faintly, as the terminal's reports mark it. */
const FEW_SAMPLES = 30;

export function valueOf(costs: Costs | undefined, column: Column, figure: Figure): number | null {
  if (!costs) return 0;
  const values = costs[column === "calls" ? "self" : column];
  return values?.[indexOfMetric(column === "calls" ? "calls" : figure)] ?? null;
}

export function amount(costs: Costs | undefined, column: Column, figure: Figure): number {
  return valueOf(costs, column, figure) ?? 0;
}

/** Whether the server found a change, but no more than sampling alone would explain. */
export function isByChance(item: Compared, column: Column, figure: Figure): boolean {
  return amount(item.byChance, column, figure) !== 0;
}

export function formatChange(
  figure: Figure,
  mode: Mode,
  now: number,
  old: number,
  isChance: boolean,
): string {
  if (mode === "absolute") return formatValue(figure, old);
  const text = mode === "delta" ? formatDelta(figure, now, old) : formatRatio(now, old);
  return isChance ? `~${text}` : text;
}

export const CHANGE_TITLES: Record<Mode, string> = {
  absolute: "old",
  delta: "change",
  ratio: "ratio",
};

export function cellClass(figure: Figure): string {
  const isShort = figure === "cycles" || ["ns", "bytes"].includes(unitOf(figure));
  return isShort ? "cell value" : "cell count";
}

export function valueCell(item: Compared, column: Column, lens: Lens): HTMLElement {
  const figure = column === "calls" ? "calls" : lens.figure;
  const value = valueOf(item.costs, column, figure);
  const samples =
    isUsual(figure) && unitOf(figure) === "ns"
      ? valueOf(item.costs, column === "self" ? "self" : "total", "samples")
      : null;
  const isRough = samples !== null && samples < FEW_SAMPLES;
  const title = value === null ? "not measured" : formatExact(figure, value);
  return h(
    "span",
    {
      class: `${cellClass(figure)}${isRough || !value ? " rough" : ""}`,
      title: samples === null ? title : `${title}, from ${formatCount(samples, "sample")}`,
      "data-column": column,
      "data-value": value ?? undefined,
    },
    value === null ? "" : value ? formatValue(figure, value) : "–",
  );
}

export function shareCell(part: number, whole: number, kind: string): HTMLElement {
  const width = whole ? clamp((100 * part) / whole, 0, 100) : 0;
  return h(
    "span",
    { class: `cell share ${kind}`, style: `--share:${width.toFixed(1)}%` },
    formatShare(part, whole),
  );
}

export function changeCell(item: Compared, column: Column, lens: Lens, mode: Mode): HTMLElement {
  const figure = column === "calls" ? "calls" : lens.figure;
  const [now, old] = [valueOf(item.costs, column, figure), valueOf(item.base, column, figure)];
  if (now === null || old === null)
    return h("span", {
      class: cellClass(figure),
      title: "not measured on both sides",
      "data-column": `old-${column}`,
    });
  const noise = amount(item.noise, column, figure);
  const isChance = isByChance(item, column, figure);
  const isPlain = mode === "absolute" || now === old || isChance;
  const trend = isPlain ? "rough" : now > old ? "worse" : "better";
  const hedge = isChance
    ? `; the change is within the sampling error of ±${formatValue(figure, noise)}`
    : "";
  return h(
    "span",
    {
      class: `${cellClass(figure)} ${trend}`,
      title: `was ${formatExact(figure, old)}${hedge}`,
      "data-column": `old-${column}`,
      "data-value": old,
      "data-noise": noise,
    },
    now || old ? formatChange(figure, mode, now, old, isChance) : "",
  );
}

/** The columns that make sense for a figure: calls have no self and total. */
export function columnsFor(lens: Lens, wanted: Column[], summary: Summary): Column[] {
  return wanted.filter((column) => {
    if (lens.figure === "calls") return column === "calls";
    if (column === "each" && lens.mode) return false;
    if (!summary.hasTotals && (column === "total" || column === "each")) return false;
    return summary.figures.includes("calls") || column === "self" || column === "total";
  });
}

function hasShare(column: Column, lens: Lens): boolean {
  return !lens.mode && (column === "self" || column === "total" || lens.figure === "calls");
}

export function figureCells(item: Compared, columns: Column[], lens: Lens): HTMLElement[] {
  return columns.flatMap((column) => {
    const cells = [valueCell(item, column, lens)];
    if (hasShare(column, lens))
      cells.unshift(shareCell(amount(item.costs, column, lens.figure), lens.whole, column));
    if (lens.mode) cells.push(changeCell(item, column, lens, lens.mode));
    return cells;
  });
}

const TITLES: Record<Column, string> = {
  self: "Self",
  total: "Total",
  calls: "Calls",
  each: "Per call",
};

/** For each column, a title as wide as its cells. */
export function figureTitles(columns: Column[], lens: Lens): [Column, HTMLElement[]][] {
  return columns.map((column) => {
    const kind = cellClass(column === "calls" ? "calls" : lens.figure);
    const cells = [h("span", `${kind} title`, TITLES[column])];
    if (hasShare(column, lens)) cells.unshift(h("span", "cell share"));
    if (lens.mode) cells.push(h("span", `${kind} rough`, CHANGE_TITLES[lens.mode]));
    return [column, cells];
  });
}

export function figureHeading(columns: Column[], lens: Lens): HTMLElement[] {
  return figureTitles(columns, lens).flatMap(([, cells]) => cells);
}
