// The side panel, which follows the selection through every view.

import { actionButtons } from "./actions";
import type { FunctionPage } from "./api";
import { fill, h, messageOf, notice } from "./dom";
import type { Child } from "./dom";
import { columnsFor, figureCells } from "./figures";
import { recursionIcon, splitName } from "./names";
import { neighbourLists, placeLink } from "./neighbours";
import type { Session, View } from "./session";

function breakable(name: string): Child {
  return name !== "" && name.split(/(?<=::)/).map((part) => [part, h("wbr")]);
}

/** The name with its scope above it, and where the function is. */
export function functionHeading(session: Session, page: FunctionPage): Child {
  const info = session.info(page.id);
  const { scope, base, rest } = splitName(info.label);
  return h(
    "header",
    { class: "identity", "data-fn": page.id },
    h(
      "h1",
      { title: page.name },
      h("span", "scope", breakable(scope)),
      base,
      info.recursive && recursionIcon(),
      h("span", "rest", breakable(rest)),
    ),
    h(
      "p",
      "faint",
      page.start && placeLink(session, page.start),
      info.module !== "" && h("span", {}, info.module),
      info.unprobed && h("span", {}, "no probes: measured at its call sites"),
      !page.costs && h("span", {}, page.filteredOut ? "filtered out" : "did not run"),
    ),
  );
}

export class Inspector implements View {
  readonly element = h("aside", { class: "inspector", "aria-label": "Selected function" });

  constructor(private readonly session: Session) {}

  async update(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    let contents: Child;
    try {
      contents =
        session.selected !== "" && this.describe(await session.askFunction(session.selected));
    } catch (problem) {
      contents = notice("note", messageOf(problem));
    }
    if (isCurrent()) fill(this.element, contents);
  }

  private describe(page: FunctionPage): Child {
    const { session } = this;
    const { lens } = session;
    const rows = columnsFor(lens, ["self", "total", "calls"], session.summary).map((column) =>
      h("div", "row", h("span", "cell label", column), figureCells(page, [column], lens)),
    );
    return [
      functionHeading(session, page),
      h("div", "own", rows),
      actionButtons(session, page.id),
      neighbourLists(session, page, true),
    ];
  }
}
