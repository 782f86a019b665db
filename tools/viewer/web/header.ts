// What is above every view: the figure, the switches, the tabs and the filters.

import type { Summary } from "./api";
import { button, choice, h, notice } from "./dom";
import type { Child } from "./dom";
import { amount } from "./figures";
import { formatInstant, formatShare, formatValue } from "./format";
import { SHORTCUTS } from "./keys";
import { isUsual } from "./metrics";
import { showsPanel } from "./preferences";
import type { Session } from "./session";
import { nameIn, parseInterval, splitFilter } from "./state";
import { TABS } from "./tabs";

function capitalised(word: string): [string, string] {
  return [word, word.charAt(0).toUpperCase() + word.slice(1)];
}

function switches(session: Session): Child {
  const control = (
    label: string,
    name: Exclude<keyof typeof SHORTCUTS, "menu">,
    isOn?: boolean,
  ) => {
    const { key, help, run } = SHORTCUTS[name];
    const onclick = () => run(session);
    return h(
      "button",
      {
        class: "switch",
        title: `${help} (${key})`,
        "aria-label": help,
        "aria-pressed": isOn === undefined ? undefined : String(isOn),
        onclick,
      },
      label,
    );
  };
  const { parameters, templates } = session.state;
  return h(
    "div",
    "switches",
    control("(params)", "parameters", parameters !== ""),
    control("<templates>", "templates", templates !== ""),
    control("◨", "panel", showsPanel()),
    control("◐", "theme"),
    control("?", "help"),
  );
}

function chip(verb: string, text: string, remove?: () => void): HTMLElement {
  return h(
    "span",
    `chip ${verb}`,
    h("span", "faint", verb),
    h("code", { title: text }, text),
    remove && h("button", { "aria-label": `Remove ${verb} ${text}`, onclick: remove }, "×"),
  );
}

function filters(session: Session, summary: Summary | undefined): Child {
  const { filter } = session.state;
  const range = parseInterval(session.state.range);
  const given = summary?.given ?? [];
  if (!filter.length && !range && !given.length) return false;
  const { figure, whole: kept } = session.lens;
  const all = amount(summary?.whole.costs, "self", figure);
  const step = range ? (range[1] - range[0]) / 100 : 0;
  return h(
    "div",
    { class: "filters", role: "group", "aria-label": "Filters" },
    given.map(({ flag, pattern, drop }) =>
      chip(
        flag,
        pattern,
        drop === undefined ? undefined : () => session.setFilters({ filter: [...filter, drop] }),
      ),
    ),
    range &&
      chip("range", `${formatInstant(range[0], step)} to ${formatInstant(range[1], step)}`, () =>
        session.setFilters({ range: "", exact: "" }),
      ),
    filter.map((each) => {
      const [verb, reference] = splitFilter(each);
      return (
        verb !== "drop" &&
        chip(verb, nameIn(reference), () =>
          session.setFilters({ filter: filter.filter((other) => other !== each) }),
        )
      );
    }),
    session.canUndo && button("Undo", "Undo the last change of filters (u)", () => session.undo()),
    // Nothing is known of what was left out as the profile was read.
    summary &&
      (session.canUndo || given.some(({ drop }) => drop)) &&
      h(
        "span",
        "faint",
        `${formatValue(figure, kept)} of ${formatValue(figure, all)} left (${formatShare(kept, all) || "0%"})`,
      ),
    summary?.estimated && [
      h("span", "tag worse", "estimated"),
      button("Count exactly", "Read every event in the range", () => session.go({ exact: "yes" })),
    ],
  );
}

/** Without a summary, it still offers the ways out of a bad filter. */
export function header(
  session: Session,
  summary: Summary | undefined,
  current: string,
  live: Child,
): Child {
  const { mode, figure } = session.lens;
  const tabs = TABS.filter(
    (tab) => tab.name !== "timeline" || summary?.timeline !== undefined || current === tab.name,
  ).map((tab) =>
    h(
      "a",
      {
        href: session.linkTo({ view: tab.name }),
        title: `${tab.title} (${tab.key})`,
        "aria-current": tab.name === current && "page",
      },
      tab.title,
    ),
  );
  return [
    h(
      "div",
      "top",
      h("span", "brand", "Footfall"),
      h("span", "subject", summary?.title),
      summary?.warnings.length
        ? !summary.running &&
            h(
              "a",
              {
                class: "tag worse",
                href: session.linkTo({ view: "overview" }),
                title: summary.warnings.join("\n"),
              },
              "warnings",
            )
        : false,
      session.backend.isOffline &&
        h(
          "span",
          {
            class: "tag",
            title: "Filters, expanding the call graph and the timeline need footfall view.",
          },
          "offline copy",
        ),
      live,
      h("span", "gap"),
      mode &&
        choice("Comparison", ["absolute", "delta", "ratio"].map(capitalised), mode, (value) =>
          session.go({ mode: value }),
        ),
      summary &&
        choice(
          "Figure",
          summary.figures.map((name): [string, string] =>
            isUsual(name) ? capitalised(name) : [name, name],
          ),
          figure,
          (value) => session.go({ figure: value }),
        ),
      switches(session),
    ),
    h("nav", { "aria-label": "Views" }, tabs),
    filters(session, summary),
    summary?.noFigure !== undefined && notice("note", summary.noFigure),
    summary?.overwritten !== undefined &&
      current !== "overview" &&
      notice("note", summary.overwritten),
  ];
}
