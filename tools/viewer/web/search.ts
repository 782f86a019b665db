// The box that filters a table, or searches the flame graph.

import { h } from "./dom";
import type { Session } from "./session";

export class SearchBox {
  readonly element: HTMLInputElement;

  /** Enter, Escape and the down arrow give the keyboard to `results`. */
  constructor(
    private readonly session: Session,
    placeholder: string,
    results: HTMLElement,
  ) {
    const oninput = () => session.adjust({ q: this.element.value });
    const onkeydown = (event: KeyboardEvent) => {
      if (event.key === "Escape") session.adjust({ q: "" });
      if (!["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      results.focus();
    };
    this.element = h("input", {
      type: "search",
      placeholder,
      "aria-label": placeholder,
      spellcheck: "false",
      oninput,
      onkeydown,
    });
  }

  update(): void {
    if (this.element.value !== this.session.state.q) this.element.value = this.session.state.q;
  }
}
