// Makes elements. Strings only ever become text nodes, so a name or a source
// line with markup in it stays text.

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child === false || child === undefined ? [] : [child];
}

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...nodesOf(children));
  return element;
}

function set<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      element.addEventListener(name.replace(/^on/, ""), value as EventListener);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  return fill(
    set(element, typeof attributes === "string" ? { class: attributes } : attributes),
    children,
  );
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(
    set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes),
    children,
  );
}

export function button(
  label: Child,
  title: string,
  onclick: () => void,
  disabled = false,
): HTMLButtonElement {
  return h("button", { title: title || undefined, onclick, disabled }, label);
}

/** Buttons of which one is pressed. */
export function choice(
  label: string,
  options: [value: string, text: string][],
  current: string,
  choose: (value: string) => void,
): HTMLElement {
  const buttons = options.map(([value, text]) =>
    h("button", { "aria-pressed": String(value === current), onclick: () => choose(value) }, text),
  );
  return h("div", { class: "choice", role: "group", "aria-label": label }, buttons);
}

export function notice(kind: "note" | "warning" | "error", ...children: Child[]): HTMLElement {
  return h("p", { class: `notice ${kind}`, role: kind === "note" ? "note" : "alert" }, children);
}

export function messageOf(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function onResize(element: Element, react: () => void): void {
  new ResizeObserver(react).observe(element);
}

/** Offers keys other than the browser's own shortcuts. `press` says whether it took one. */
export function onKey(element: HTMLElement, press: (key: string) => boolean): void {
  element.addEventListener("keydown", (event) => {
    if (!event.altKey && !event.ctrlKey && !event.metaKey && press(event.key))
      event.preventDefault();
  });
}

/** Follows the mouse from a press to its release. A press that hardly moves is a click. */
export function drag(
  press: MouseEvent,
  move: (now: MouseEvent) => void,
  end: (moved: boolean) => void,
): void {
  const listening = new AbortController();
  let moved = false;
  addEventListener(
    "mousemove",
    (now) => {
      moved ||= Math.hypot(now.clientX - press.clientX, now.clientY - press.clientY) > 3;
      if (moved) move(now);
    },
    listening,
  );
  addEventListener(
    "mouseup",
    () => {
      listening.abort();
      end(moved);
    },
    listening,
  );
}
