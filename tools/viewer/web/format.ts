// Numbers as people read them, in the same forms as the terminal's reports.

import type { Figure } from "./api";
import { unitOf } from "./metrics";

const GROUPED = new Intl.NumberFormat("en-US");

function scale(amount: number, units: string[]): string {
  let unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.length; unit++) amount /= 1000;
  const decimals = unit === 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  return amount.toFixed(decimals) + (units[unit] ?? "");
}

export function formatCount(count: number, noun?: string): string {
  return GROUPED.format(count) + (noun ? ` ${noun}${count === 1 ? "" : "s"}` : "");
}

export function formatRounded(count: number): string {
  return scale(count, ["", "k", "M", "G", "T", "P"]);
}

export function formatTime(ns: number): string {
  return ns ? scale(ns, [" ns", " µs", " ms", " s"]) : "0 s";
}

/** That of one execution of a line, which may be far below a nanosecond. */
export function formatEachTime(ns: number): string {
  return ns < 100 ? `${ns.toFixed(ns < 1 ? 2 : 1)} ns` : formatTime(ns);
}

/** With the digits that tell it from an instant `step` later. */
export function formatInstant(ns: number, step: number): string {
  const [size, unit] = ns >= 1e9 ? [1e9, "s"] : ns >= 1e6 ? [1e6, "ms"] : [1e3, "µs"];
  const decimals = Math.max(0, Math.ceil(Math.log10(size / Math.max(1, step)) - 1e-9));
  return ns ? `${(ns / size).toFixed(decimals)} ${unit}` : "0";
}

export function formatValue(figure: Figure, value: number): string {
  const unit = unitOf(figure);
  if (unit === "ns") return formatTime(value);
  // A figure for each call may be a fraction.
  if (value < 100 && !Number.isInteger(value))
    return Number(value.toPrecision(3)).toString() + (unit === "bytes" ? " B" : "");
  if (unit === "bytes") return scale(value, [" B", " kB", " MB", " GB", " TB", " PB"]);
  return figure === "cycles" ? formatRounded(value) : formatCount(Math.round(value));
}

export function formatExact(figure: Figure, value: number): string {
  const unit = unitOf(figure);
  return `${formatCount(value)} ${unit === "count" ? figure : unit}`;
}

export function formatShare(part: number, whole: number): string {
  if (!part || !whole) return "";
  const percent = (100 * part) / whole;
  return percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

export function formatDelta(figure: Figure, now: number, old: number): string {
  return now === old ? "=" : (now > old ? "+" : "−") + formatValue(figure, Math.abs(now - old));
}

export function formatRatio(now: number, old: number): string {
  if (now === old) return "=";
  if (!old || !now) return now ? "new" : "gone";
  return `×${(now / old).toFixed(now / old < 100 ? 2 : 0)}`;
}
