// The overview's part on threads: how many ran at once, what each pool did, and who held the locks.

import { functionLink } from "../actions";
import type { Concurrency, LockPath, LockTime, Pool } from "../api";
import { h } from "../dom";
import type { Child } from "../dom";
import { formatCount, formatTime } from "../format";
import type { Session } from "../session";

/** In the order of a pool's times, and of a period's threads. */
const STATES = ["running", "runnable", "lock-wait", "other waiting", "idle"];
const MOST_NAMES = 5;
const NUM_OPEN = 3;

/** Pieces of a bar, on a scale of `whole`. */
function pieces(amounts: number[], whole: number, describe: (amount: number) => string): Child {
  return amounts.map((amount, state) =>
    h("span", {
      class: `state-${state}`,
      style: `flex-basis:${whole ? (100 * amount) / whole : 0}%`,
      title: `${describe(amount)} ${STATES[state] ?? ""}`,
    }),
  );
}

function sum(amounts: number[]): number {
  return amounts.reduce((all, each) => all + each, 0);
}

function chart({ periods, period, processors, running }: Concurrency): Child {
  if (periods.length < 2) return false;
  const most = Math.ceil(Math.max(1, ...periods.map(sum)));
  const columns = periods.map((threads, number) =>
    h(
      "div",
      {},
      pieces(
        threads,
        most,
        (amount) => `From ${formatTime(number * period)}: ${amount.toFixed(2)}`,
      ),
    ),
  );
  const caption =
    `On average ${running.toFixed(2)} were running, on ${formatCount(processors, "processor")}. ` +
    `The chart is ${formatTime(periods.length * period)} wide and ${formatCount(most, "thread")} high.`;
  return [
    h("div", { class: "periods", role: "img", "aria-label": caption }, columns),
    h("p", "faint", caption),
  ];
}

function poolRow({ name, start, count, times }: Pool): HTMLElement {
  return h(
    "div",
    "pool",
    h("span", "states", pieces(times, sum(times), formatTime)),
    h("span", "time", formatTime(times[0] ?? 0)),
    h("span", {}, count > 1 ? `${formatCount(count)} × ${name}` : name),
    start !== "" && h("code", "faint", start),
  );
}

function time({ wait, spin }: LockTime): HTMLElement {
  const title = spin ? `${formatTime(spin)} of it was spinning` : undefined;
  return h("span", { class: "time", title }, formatTime(wait + spin));
}

function pathRow(session: Session, role: string, path: LockPath): HTMLElement {
  const names = path.ids
    .slice(-MOST_NAMES)
    .map((id, number): Child => [
      (number > 0 || path.ids.length > MOST_NAMES) && " › ",
      functionLink(session, id, "function"),
    ]);
  return h(
    "div",
    `path ${role}`,
    time(path),
    h("span", "role faint", role),
    h("span", { class: "names", style: `padding-left:${path.depth * 16}px` }, names),
    h("span", "faint", path.place),
  );
}

export function concurrencySections(session: Session, all: Concurrency): Child {
  const link = (figure: string, text: string) =>
    session.summary.figures.includes(figure) &&
    h("a", { href: session.linkTo({ view: "down", figure }) }, text);
  const locks = all.locks.map((lock, number) =>
    h(
      "details",
      { open: number < NUM_OPEN },
      h("summary", {}, time(lock), h("b", {}, lock.name)),
      lock.waiters.map((path) => pathRow(session, "waiter", path)),
      lock.holders.map((path) => pathRow(session, "holder", path)),
    ),
  );
  const more = all.numLocks - locks.length;
  return [
    locks.length > 0 &&
      h(
        "section",
        { class: "concurrency", "aria-label": "Locks" },
        h("h2", {}, "Locks", link("lock-blame", "the holders in the tree")),
        locks,
        more > 0 && h("p", "faint", `and ${formatCount(more, "more lock")}`),
      ),
    h(
      "section",
      { class: "concurrency", "aria-label": "Parallelism" },
      h("h2", {}, "Threads", link("serial", "what ran alone")),
      h(
        "p",
        "key faint",
        STATES.map((name, state): Child => [h("span", `state-${state}`), name]),
      ),
      chart(all),
      all.pools.map(poolRow),
    ),
  ];
}
