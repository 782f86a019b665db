// What can be done with a function, wherever it is shown.

import type { Id, Neighbour, Row, Values } from "./api";
import { amount } from "./figures";
import { h } from "./dom";
import type { Child } from "./dom";
import { formatCount, formatShare } from "./format";
import { indexOfMetric } from "./metrics";
import { functionName } from "./names";
import { needsServer } from "./offline";
import { menuItem, showMenu } from "./popups";
import type { Point } from "./popups";
import type { FilterVerb, Session } from "./session";
import { referenceTo } from "./state";

export interface Action {
  label: string;
  key: string;
  help: string;
  needsServer?: true;
  verb?: FilterVerb;
  run(session: Session, id: Id): void;
}

function filterAction(verb: FilterVerb, label: string, key: string, help: string): Action {
  const run = (session: Session, id: Id) => session.addFilter(verb, session.reference(id));
  return { label, key, help, needsServer: true, verb, run };
}

function viewAction(view: string, label: string, key: string, help: string): Action {
  const run = (session: Session, id: Id) => session.open(id, view);
  return { label, key, help, run };
}

export const ACTIONS: Action[] = [
  filterAction("focus", "Focus", "f", "Keep only the stacks that have this function"),
  filterAction("ignore", "Ignore", "x", "Drop the stacks that have this function"),
  filterAction("hide", "Hide", "h", "Charge this function's own cost to its callers"),
  viewAction("function", "Details", "o", "Open this function's page"),
  viewAction("source", "Source", "s", "Show this function's source"),
  {
    label: "In tree",
    key: "r",
    help: "Reveal this function's costliest place in the top-down tree",
    needsServer: true,
    run(session, id) {
      session.run(async () => {
        const path = await session.ask("hotpath", { figure: session.figure, fn: id });
        session.go({
          view: "down",
          fn: session.reference(id),
          node: path.rows.map((row) => row.key).join("."),
        });
      });
    },
  },
];

export function actionButtons(session: Session, id: Id, without = ""): HTMLElement {
  const buttons = ACTIONS.filter((action) => action.label !== without).map((action) => {
    const disabled = action.needsServer && session.backend.isOffline;
    const onclick = () => action.run(session, id);
    const title = disabled ? needsServer("This") : `${action.help} (${action.key})`;
    return h("button", { title, disabled, onclick }, action.label);
  });
  return h("div", "actions", buttons);
}

export function chooseThread(session: Session, { key, name = "", tid }: Row): void {
  // Threads often share a name. It is cut short, so that the id survives.
  session.addFilter("thread", referenceTo(key, tid ? `${name.slice(0, 40)} ${tid}` : name));
}

/** For a row that is a thread, a class, a file or a module. */
export function actOnRow(session: Session, { verb, label }: Action, row: Row): void {
  if (row.selector !== undefined && verb) session.addFilter(verb, row.selector);
  else if (row.selector === undefined && verb === "focus") chooseThread(session, row);
  else session.onProblem(`${label} does not apply to this row. Select a function.`);
}

/** Selects a function, and stays in the view if that can show it. */
function jumpTo(session: Session, id: Id): void {
  const { view } = session.state;
  if (view === "source" || view === "function") session.open(id, view);
  else session.go({ fn: session.reference(id) });
}

const MOST_IN_MENU = 8;

export function openFunctionMenu(session: Session, id: Id, at: Point, extra: Child = false): void {
  session.run(async () => {
    // An exported page may lack it, and the actions are still of use.
    const page = await session.askFunction(id).catch(() => undefined);
    const section = (title: string, all: Neighbour[] = [], count = 0, wholes: Values = []) => {
      const whole = wholes[indexOfMetric(session.figure)] ?? 0;
      const items = all.flatMap(({ id: other, costs }) => {
        if (other === undefined) return [];
        const share =
          session.figure === "calls"
            ? ""
            : formatShare(amount(costs, "total", session.figure), whole);
        const jump = () =>
          session.open(other, session.state.view === "source" ? "source" : "function");
        return menuItem(
          functionName(session.info(other)),
          share || formatCount(amount(costs, "calls", "calls"), "call"),
          jump,
        );
      });
      const heading =
        items.length > MOST_IN_MENU ? `${title}: ${MOST_IN_MENU} of ${formatCount(count)}` : title;
      return (
        items.length > 0 &&
        h(
          "div",
          { role: "group", "aria-label": title },
          h("h4", {}, heading),
          items.slice(0, MOST_IN_MENU),
        )
      );
    };
    const items = ACTIONS.map((action) => {
      const disabled = action.needsServer === true && session.backend.isOffline;
      const item = menuItem(
        action.label,
        disabled ? "needs the server" : h("kbd", {}, action.key),
        () => action.run(session, id),
        disabled,
      );
      item.title = action.help;
      return item;
    });
    const undo = () => session.undo();
    showMenu(
      at,
      h("h3", {}, functionName(session.info(id))),
      extra,
      items,
      session.canUndo && menuItem("Undo filter", h("kbd", {}, "u"), undo),
      section("Callers", page?.callers, page?.numCallers, page?.inCallers),
      section("Callees", page?.callees, page?.numCallees, page?.inCallees),
    );
  });
}

/** For the `contextmenu` event of a canvas or of an element that stands for a function. */
export function offerMenu(session: Session, id: Id, event: MouseEvent, extra: Child = false): void {
  event.preventDefault();
  event.stopPropagation();
  openFunctionMenu(session, id, event, extra);
}

/** A link to a function's page or source, or with no view, one that selects it. */
export function functionLink(session: Session, id: Id, view?: string, label?: Child): HTMLElement {
  const onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (view) session.open(id, view);
    else jumpTo(session, id);
  };
  const href = session.linkTo({
    view: view ?? "function",
    fn: session.reference(id),
    file: "",
    line: "",
  });
  return h(
    "a",
    { class: "function", href, "data-fn": id, onclick },
    label ?? functionName(session.info(id)),
  );
}
