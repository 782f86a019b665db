// What to change first: a part of the overview, and notes beside the source.

import { functionLink } from "../actions";
import type { Advice, AdviceEntry } from "../api";
import { h } from "../dom";
import type { Child } from "../dom";
import { formatShare, formatTime } from "../format";
import type { Session } from "../session";

/** It takes a pass over the whole profile, so views ask once they are drawn. */
export function askAdvice(session: Session): Promise<Advice | undefined> {
  return session.ask("advice", {}).catch(() => undefined);
}

export function adviceNote({ finding, evidence, suggestion }: AdviceEntry): HTMLElement {
  return h("span", { class: "advised", title: `${evidence}\nTry: ${suggestion}` }, finding);
}

export function adviceText({ finding, evidence, suggestion }: AdviceEntry): Child {
  return [h("b", {}, finding), ` ${evidence} Try: ${suggestion}`];
}

export function adviceSection(session: Session, { entries, whole }: Advice): HTMLElement {
  const items = entries.map((entry) => {
    const { id, place, stake } = entry;
    const href =
      place && session.linkTo({ view: "source", file: place.file, line: String(place.line) });
    return h(
      "li",
      {},
      h(
        "div",
        "label",
        `~${formatTime(stake)} (${formatShare(stake, whole)}) at stake in`,
        functionLink(session, id, "function"),
        place && h("a", { class: "place", href }, `${place.name}:${place.line}`),
      ),
      adviceText(entry),
    );
  });
  return h(
    "section",
    { class: "advice", "aria-label": "Advice" },
    h("h2", {}, "Advice"),
    h("ol", {}, items),
  );
}
