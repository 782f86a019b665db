// All that decides what the page shows. It lives in the URL's fragment, so Back
// and shared links work.

import type { Id } from "./api";

export type Mode = "absolute" | "delta" | "ratio";

const DEFAULTS = {
  view: "overview",
  /** The selected function, as a reference. */
  fn: "",
  figure: "",
  mode: "delta",
  /** "focus:REFERENCE" and so on. Each works on what the ones before it left. */
  filter: [] as string[],
  /** "FROM-TO", in nanoseconds. */
  range: "",
  exact: "",
  parameters: "",
  templates: "",
  // The rest belong to one view, and are dropped on leaving it.
  q: "",
  sort: "",
  /** A path of ids: the selected row of a tree, or the flame graph's zoom. */
  node: "",
  by: "",
  /** The call graph's expansions and collapses, in order. */
  step: [] as string[],
  file: "",
  line: "",
  /** The timeline's window, like `range`, and the call that is marked in it. */
  window: "",
  call: "",
};

export type State = typeof DEFAULTS;

const { q, sort, node, by, step, file, line, window: shown, call } = DEFAULTS;
export const FRESH_VIEW: Partial<State> = {
  q,
  sort,
  node,
  by,
  step,
  file,
  line,
  window: shown,
  call,
};

export function parseState(fragment: string): State {
  const words = new URLSearchParams(fragment.replace(/^#/, ""));
  const entries = Object.entries(DEFAULTS).map(([name, usual]) => [
    name,
    Array.isArray(usual) ? words.getAll(name) : (words.get(name) ?? usual),
  ]);
  return Object.fromEntries(entries) as State;
}

export function fragmentOf(state: State): string {
  const words = new URLSearchParams();
  for (const [name, value] of Object.entries(state))
    if (value !== DEFAULTS[name as keyof State])
      for (const item of [value].flat()) words.append(name, item);
  return `#${words.toString().replaceAll("%3A", ":").replaceAll("%7E", "~")}`;
}

/** "NAME~ID". The name is only for people. Without "~ID", the server looks the name up. */
export function referenceTo(id: Id, name: string): string {
  return `${name.slice(0, 60)}~${id}`;
}

const ID_SUFFIX = /~([0-9a-f]{10})$/;

export function idIn(reference: string): string {
  return ID_SUFFIX.exec(reference)?.[1] ?? reference;
}

export function nameIn(reference: string): string {
  return reference.replace(ID_SUFFIX, "");
}

export function splitFilter(filter: string): [verb: string, reference: string] {
  const colon = filter.indexOf(":");
  return [filter.slice(0, colon), filter.slice(colon + 1)];
}

export function parseInterval(text: string): [number, number] | undefined {
  const [from = NaN, to = NaN] = text.split("-").map(Number);
  return from < to && Number.isFinite(to) ? [from, to] : undefined;
}

export function formatInterval(from: number, to: number): string {
  return `${Math.max(0, Math.floor(from))}-${Math.ceil(to)}`;
}
