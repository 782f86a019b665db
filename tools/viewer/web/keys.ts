// The keys that work in every view, and the page that lists all keys.

import { ACTIONS, actOnRow, openFunctionMenu } from "./actions";
import type { Action } from "./actions";
import { h } from "./dom";
import { togglePanel, toggleTheme } from "./preferences";
import type { Session, View } from "./session";
import { TABS } from "./tabs";

interface Shortcut {
  key: string;
  help: string;
  run(session: Session, view: View): void;
}

function stepFigure(session: Session, step: number): void {
  const { figures } = session.summary;
  session.go({
    figure: figures.at((figures.indexOf(session.figure) + step) % figures.length) ?? "",
  });
}

function openMenu(session: Session, { target }: View): void {
  if (target) {
    session.onProblem("Only a function has a menu.");
    return;
  }
  const anchor =
    document.querySelector('[aria-selected="true"] .label, .node.selected, .identity') ??
    document.body;
  const { left, top } = anchor.getBoundingClientRect();
  openFunctionMenu(session, session.selected, { clientX: left + 20, clientY: top + 20 });
}

function search(session: Session): void {
  if (!document.querySelector("input[type=search]")) session.go({ view: "functions" });
  document.querySelector<HTMLElement>("input[type=search]")?.focus();
}

export const SHORTCUTS = {
  search: { key: "/", help: "Filter or search by name", run: search },
  menu: { key: "m", help: "The selected function's menu", run: openMenu },
  undo: { key: "u", help: "Undo the last change of filters", run: (session) => session.undo() },
  next: { key: "]", help: "Next figure", run: (session) => stepFigure(session, 1) },
  previous: { key: "[", help: "Previous figure", run: (session) => stepFigure(session, -1) },
  parameters: {
    key: "p",
    help: "Show or hide parameters",
    run: (session) => session.adjust({ parameters: session.state.parameters ? "" : "shown" }),
  },
  templates: {
    key: "t",
    help: "Show or abbreviate template arguments",
    run: (session) => session.adjust({ templates: session.state.templates ? "" : "full" }),
  },
  panel: {
    key: "i",
    help: "Show or hide the side panel",
    run: (session) => {
      togglePanel();
      session.onChange();
    },
  },
  theme: {
    key: "d",
    help: "Dark or light",
    run: (session) => {
      toggleTheme();
      session.onChange();
    },
  },
  help: { key: "?", help: "List the keys", run: () => showHelp() },
} satisfies Record<string, Shortcut>;

const WITHIN_VIEWS = [
  ["↑ ↓ ← →", "Move; open and close rows; pan"],
  ["Enter", "Open a function; zoom to a box; follow a call"],
  ["Esc", "Zoom all the way out"],
  ["+ -", "Zoom the call graph or the timeline"],
  ["e", "Expand the hot path, or a node's callees"],
  ["E c", "Expand a node's callers; collapse it"],
  ["n N", "Next and previous hot line, the selected function's first"],
  ["v", "Filter to the timeline's window"],
];

function showHelp(): void {
  const section = (title: string, entries: string[][]) =>
    h(
      "section",
      {},
      h("h2", {}, title),
      entries.map(([keys = "", help]) =>
        h(
          "p",
          {},
          h(
            "span",
            {},
            keys.split(" ").map((key) => h("kbd", {}, key)),
          ),
          help,
        ),
      ),
    );
  const dialog = h(
    "dialog",
    { class: "help", "aria-label": "Keys" },
    section(
      "Views",
      TABS.map((tab) => [tab.key, tab.title]),
    ),
    section(
      "Everywhere",
      Object.values(SHORTCUTS).map(({ key, help }) => [key, help]),
    ),
    section(
      "The selected function",
      ACTIONS.map(({ key, help }) => [key, help]),
    ),
    section("Within a view", WITHIN_VIEWS),
  );
  for (const event of ["close", "click"]) dialog.addEventListener(event, () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/** A click on a button takes the focus from the view, but must not take its keys. */
function offerToView({ keyboard }: View, event: KeyboardEvent): boolean {
  const { key, target } = event;
  if (!keyboard?.isConnected || !(target instanceof Element) || keyboard.contains(target))
    return false;
  if ((key === "Enter" || key === " ") && target.closest("button, a, summary")) return false;
  const isTaken = !keyboard.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true }));
  // The browser scrolls whatever has the focus.
  if (isTaken || /^(Arrow|Page|Home|End)/.test(key)) keyboard.focus({ preventScroll: true });
  return isTaken;
}

function act(session: Session, action: Action, { target }: View): void {
  if (target === "nothing") session.onProblem("No row is selected.");
  else if (target) actOnRow(session, action, target);
  else if (session.selected) action.run(session, session.selected);
}

/** An action waits until the page is `updated`, since that may change the selection. */
export function pressKey(
  session: Session,
  event: KeyboardEvent,
  view: View | undefined,
  updated: Promise<void>,
): void {
  const { target } = event;
  if (
    !view ||
    event.defaultPrevented ||
    (target instanceof Element && target.closest("input[type=search], select, dialog, .menu"))
  )
    return;
  // On many keyboards, brackets are typed with AltGr.
  const isChord =
    (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const key = !isChord ? event.key : event.key === "z" ? SHORTCUTS.undo.key : "";
  const tab = TABS.find((each) => each.key === key);
  const action = ACTIONS.find((each) => each.key === key);
  const shortcut = Object.values<Shortcut>(SHORTCUTS).find((each) => each.key === key);
  if (tab) session.go({ view: tab.name });
  else if (action) session.run(() => updated.then(() => act(session, action, view)));
  else if (shortcut) shortcut.run(session, view);
  else if (isChord || !offerToView(view, event)) return;
  event.preventDefault();
}
