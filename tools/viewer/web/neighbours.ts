// Lists of a function's callers and callees, for its page and for the side panel.

import { functionLink } from "./actions";
import type { Compared, FunctionPage, Neighbour, Place } from "./api";
import { h } from "./dom";
import type { Child } from "./dom";
import { columnsFor, figureCells, figureHeading } from "./figures";
import type { Column } from "./figures";
import { formatCount } from "./format";
import { indexOfMetric } from "./metrics";
import { functionName, presenceTag } from "./names";
import type { Session } from "./session";

export function placeLink(session: Session, place: Place): HTMLElement {
  const href = session.linkTo({ view: "source", file: place.file, line: String(place.line) });
  return h(
    "a",
    { class: "place", href, title: "Show the source" },
    place.line ? `${place.name}:${place.line}` : place.name,
  );
}

function neighbourList(
  session: Session,
  page: FunctionPage,
  side: "callers" | "callees",
  isBrief: boolean,
): HTMLElement {
  const all = page[side];
  const count = side === "callers" ? page.numCallers : page.numCallees;
  const { figure } = session;
  const whole = (side === "callers" ? page.inCallers : page.inCallees)[indexOfMetric(figure)] ?? 0;
  const lens = { ...session.lens, whole };
  const wanted: Column[] = isBrief && figure !== "calls" ? ["total"] : ["total", "calls", "each"];
  const columns = columnsFor(lens, wanted, session.summary);
  const row = (kind: string, item: Compared, id: string | undefined, ...label: Child[]) =>
    h(
      "div",
      { class: `row ${kind}`, "data-fn": id },
      figureCells(item, columns, lens),
      h("span", "cell label", label),
    );

  const rowsFor = (other: Neighbour): Child => {
    const { id, sites } = other;
    if (id === undefined)
      return row("", other, id, h("span", "faint", "start of a thread, fiber or signal"));
    const link = functionLink(
      session,
      id,
      undefined,
      functionName(session.info(id), other.reenters === true),
    );
    if (other.reenters)
      link.title = "This call re-enters a function, whose cost is counted in the outer call.";
    const only = !isBrief && sites.length === 1 ? sites[0] : undefined;
    return [
      row(
        "neighbour",
        other,
        id,
        link,
        lens.mode && presenceTag(other),
        only && placeLink(session, only.place),
      ),
      !isBrief &&
        !only &&
        sites.map((site) => row("site", site, undefined, placeLink(session, site.place))),
    ];
  };

  const shown = all.slice(0, isBrief ? 30 : undefined);
  const title = side === "callers" ? "Callers" : "Callees";
  return h(
    "section",
    { class: "list", "aria-label": title },
    h("h2", {}, title, h("span", "faint", formatCount(count))),
    !isBrief &&
      count > 0 &&
      h(
        "div",
        "row heading",
        figureHeading(columns, lens),
        h("span", "cell label", "Function and call site"),
      ),
    shown.map(rowsFor),
    count > shown.length && h("div", "row faint", `and ${formatCount(count - shown.length)} more`),
  );
}

export function neighbourLists(session: Session, page: FunctionPage, isBrief: boolean): Child {
  if (!session.summary.hasTotals)
    return h("p", "faint", "The profile does not say who called whom.");
  return (["callers", "callees"] as const).map((side) =>
    neighbourList(session, page, side, isBrief),
  );
}
