// Shows a function's name so that its most telling part survives any width.

import type { Compared, FunctionInfo } from "./api";
import { h } from "./dom";

interface NameParts {
  /** With the return type, if there is one. */
  scope: string;
  base: string;
  /** Template arguments, parameters and qualifiers. */
  rest: string;
}

const OPERATOR = /^operator\b\s*(\(\)|[^\w\s(]+?(?=$|\(|<[\w.…]| <)|[^(<]*)/;
const ANONYMOUS = "(anonymous namespace)";

export function splitName(label: string): NameParts {
  let [start, end, depth] = [0, -1, 0];
  for (let at = 0; at < label.length; at++) {
    const letter = label.charAt(at);
    if (depth === 0 && at === start) {
      const word = label.startsWith(ANONYMOUS, at)
        ? ANONYMOUS
        : OPERATOR.exec(label.slice(at, at + 80))?.[0];
      if (word) {
        at += word.length - 1;
        continue;
      }
    }
    if ("<([{".includes(letter)) {
      if (depth++ === 0 && end < 0 && at > start) end = at;
    } else if (">)]}".includes(letter)) {
      depth = Math.max(0, depth - 1);
    } else if (depth === 0 && label.startsWith("::", at)) {
      [start, end] = [++at + 1, -1];
    }
  }
  if (end < 0) end = label.length;
  return { scope: label.slice(0, start), base: label.slice(start, end), rest: label.slice(end) };
}

function withoutArguments(scope: string): string {
  let [plain, depth] = ["", 0];
  for (const letter of scope) {
    if (letter === "<") depth++;
    if (depth === 0) plain += letter;
    if (letter === ">" && depth > 0) depth--;
  }
  return plain;
}

/** "lexer::scan": the function, and the scope nearest to it. */
export function shortName(label: string): string {
  const { scope, base } = splitName(label);
  const nearest = withoutArguments(scope).split("::").at(-2)?.split(" ").at(-1);
  return nearest && !nearest.endsWith(")") ? `${nearest}::${base}` : base;
}

const forms = new Map<string, string[]>();

/** The longest form of a name that has at most `room` letters. */
export function fitName(label: string, room: number): string {
  if (label.length <= room) return label;
  let known = forms.get(label);
  if (!known) {
    const { scope, base } = splitName(label);
    known = [withoutArguments(scope) + base, shortName(label), base];
    forms.set(label, known);
  }
  const fitting = known.find((form) => form.length <= room);
  if (fitting !== undefined || room < 3) return fitting ?? "";
  // In C, the start of a name is what it shares with the rest of its library.
  const base = known.at(-1) ?? "";
  return base === label && base.includes("_")
    ? `…${base.slice(1 - room)}`
    : `${base.slice(0, room - 1)}…`;
}

export function nameElement(label: string): HTMLElement {
  const { scope, base, rest } = splitName(label);
  const owner = splitName(scope.slice(0, -2));
  return h(
    "span",
    { class: "name", title: label },
    owner.scope !== "" && h("span", "scope outer", h("bdi", { dir: "ltr" }, owner.scope)),
    owner.base !== "" && h("span", "scope owner", owner.base),
    owner.rest !== "" && h("span", "scope arguments", owner.rest),
    scope !== "" && h("span", "scope joint", "::"),
    h("span", "base", base),
    rest !== "" && h("span", "rest", rest),
  );
}

export function recursionIcon(title = "recursive"): HTMLElement {
  return h("span", { class: "recursive", title, role: "img", "aria-label": "recursive" }, "↻");
}

/** The name, and the marks that go with it. */
export function functionName(
  info: FunctionInfo,
  isRecursive = info.recursive === true,
): (HTMLElement | false)[] {
  return [
    nameElement(info.label),
    isRecursive && recursionIcon(),
    info.unprobed === true &&
      h("span", { class: "tag", title: "It is measured at its call sites" }, "no probes"),
  ];
}

export function coarseTag(): HTMLElement {
  const title = "Past the memory budget: the counts on this path are estimates.";
  return h("span", { class: "tag", title }, "coarse");
}

/** For a comparison. */
export function presenceTag(item: Compared): HTMLElement | false {
  if (item.costs && !item.base) return h("span", "tag worse", "new");
  return !item.costs && item.base !== undefined && h("span", "tag better", "gone");
}
