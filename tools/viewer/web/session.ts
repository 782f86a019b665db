// What every view shares: the state, the answers, and the ways to move on.

import type {
  Answers,
  Backend,
  Figure,
  FunctionInfo,
  FunctionPage,
  Id,
  Query,
  Row,
  Summary,
  Topic,
} from "./api";
import { amount } from "./figures";
import type { Lens } from "./figures";
import { useMetrics } from "./metrics";
import { shortName } from "./names";
import { needsServer } from "./offline";
import { FRESH_VIEW, fragmentOf, idIn, parseState, referenceTo, splitFilter } from "./state";
import type { Mode, State } from "./state";

export interface View {
  readonly element: HTMLElement;
  /** `isCurrent` turns false once a later update has begun. */
  update(isCurrent: () => boolean): Promise<void>;
  /** The element that takes its keys. */
  readonly keyboard?: HTMLElement;
  /** What the keys for actions act on, if that is not the selected function. */
  readonly target?: Row | "nothing" | undefined;
}

export type FilterVerb = "focus" | "ignore" | "hide" | "thread";
type Filters = Pick<State, "filter" | "range" | "exact">;

function filtersOf({ filter, range, exact }: State): Filters {
  return { filter, range, exact };
}

/** Each entry in the browser's history has its own, so Undo follows Back and Forward. */
function earlierFilters(): Filters[] | undefined {
  return (history.state as Filters[] | null) ?? undefined;
}

function basisOf({ filter, range, exact, parameters, templates }: State): Query {
  return {
    filter: filter.map(splitFilter).map(([verb, reference]) => `${verb}:${idIn(reference)}`),
    range: range || undefined,
    exact: exact || undefined,
    style: (parameters ? 0 : 1) + (templates ? 0 : 2),
  };
}

const UNKNOWN: FunctionInfo = { label: "[unknown]", place: "", module: "" };

export class Session {
  state = parseState(location.hash);
  /** Changes whenever answers that were given before may no longer hold. */
  edition = 0;
  onChange: () => void = () => undefined;
  onProblem: (problem: unknown) => void = () => undefined;

  private known: Summary | undefined;
  private readonly functions = new Map<Id, FunctionInfo>();
  private lastDescribed: object | undefined;
  private earlier = earlierFilters() ?? [];
  private numBusy = 0;

  constructor(readonly backend: Backend) {
    history.replaceState(this.earlier, "");
    addEventListener("popstate", () => {
      const before = JSON.stringify(filtersOf(this.state));
      this.state = parseState(location.hash);
      // A link makes an entry that has none yet.
      const isSame = JSON.stringify(filtersOf(this.state)) === before;
      this.earlier = earlierFilters() ?? (isSame ? this.earlier : []);
      history.replaceState(this.earlier, "");
      this.onChange();
    });
  }

  /** Views are updated only once there is one. */
  get summary(): Summary {
    if (!this.known) throw new Error("The profile has not been read yet.");
    return this.known;
  }

  /** For the state as it is, but for `change`. It is not yet the one in force. */
  async askSummary(change: Partial<State> = {}): Promise<Summary> {
    const state = { ...this.state, ...change };
    return this.ask("summary", { ...basisOf(state), figure: state.figure });
  }

  useSummary(summary: Summary): void {
    this.known = summary;
    useMetrics(summary.metrics);
  }

  get figure(): Figure {
    return this.known?.figure ?? "calls";
  }

  get lens(): Lens {
    const modes: Mode[] = ["absolute", "delta", "ratio"];
    const mode = this.known?.old && (modes.find((name) => name === this.state.mode) ?? "delta");
    return {
      figure: this.figure,
      mode,
      whole: amount(this.known?.sum.costs, "self", this.figure),
    };
  }

  /** An id, unless somebody typed a name into the URL. */
  get selected(): string {
    return idIn(this.state.fn) || (this.known?.hottest ?? "");
  }

  /** Equal for as long as a view that depends on `more` has nothing new to show. */
  stamp(...more: unknown[]): string {
    return JSON.stringify([this.edition, basisOf(this.state), this.lens, more]);
  }

  async ask<T extends Topic>(topic: T, query: Query = {}): Promise<Answers[T]> {
    const answer = await this.backend.ask(topic, { ...basisOf(this.state), ...query });
    if (answer.functions !== this.lastDescribed)
      for (const [id, info] of Object.entries(answer.functions)) this.functions.set(id, info);
    this.lastDescribed = answer.functions;
    return answer;
  }

  askFunction(fn: string): Promise<FunctionPage> {
    const { figure, mode } = this.lens;
    return this.ask("function", { fn, figure, mode });
  }

  knows(id: Id): boolean {
    return this.functions.has(id);
  }

  info(id: Id): FunctionInfo {
    return this.functions.get(id) ?? UNKNOWN;
  }

  /** Marks the page as busy until `job` ends, and shows what goes wrong. */
  run(job: () => Promise<void>): void {
    const mark = (change: number) => {
      document.body.setAttribute("aria-busy", String((this.numBusy += change) > 0));
    };
    mark(1);
    job()
      .catch(this.onProblem)
      .finally(() => mark(-1));
  }

  private next(change: Partial<State>): State {
    const leaves = change.view !== undefined && change.view !== this.state.view;
    return { ...this.state, ...(leaves ? FRESH_VIEW : {}), ...change };
  }

  linkTo(change: Partial<State>): string {
    return fragmentOf(this.next(change));
  }

  /** Makes a step that Back undoes. */
  go(change: Partial<State>): void {
    if (this.linkTo(change) !== fragmentOf(this.state))
      history.pushState(this.earlier, "", this.linkTo(change));
    this.state = this.next(change);
    this.onChange();
  }

  /** For changes too small to be steps, such as moving down a table. */
  adjust(change: Partial<State>): void {
    this.amend(change);
    this.onChange();
  }

  /** The same, for an update that is under way and will show it. */
  amend(change: Partial<State>): void {
    this.state = this.next(change);
    try {
      history.replaceState(this.earlier, "", fragmentOf(this.state));
    } catch {
      // Safari refuses when a key repeats quickly. The next change catches up.
    }
  }

  reference(id: Id): string {
    return this.knows(id) ? referenceTo(id, shortName(this.info(id).label)) : id;
  }

  open(id: Id, view = "function"): void {
    this.go({ ...FRESH_VIEW, view, fn: this.reference(id) });
  }

  setFilters(change: Partial<Filters>): void {
    if (this.backend.isOffline) {
      this.onProblem(needsServer("Filtering"));
    } else if (this.linkTo(change) !== fragmentOf(this.state)) {
      this.earlier = [...this.earlier, filtersOf(this.state)];
      this.go(change);
    }
  }

  addFilter(verb: FilterVerb, reference: string): void {
    // A second thread would leave nothing of the first.
    const others = this.state.filter.filter(
      (old) => verb !== "thread" || splitFilter(old)[0] !== verb,
    );
    const filter = `${verb}:${reference}`;
    if (!others.includes(filter)) this.setFilters({ filter: [...others, filter] });
  }

  get canUndo(): boolean {
    return this.earlier.length > 0 || this.state.filter.length > 0 || this.state.range !== "";
  }

  undo(): void {
    const { filter } = this.state;
    const last = this.earlier.at(-1);
    this.earlier = this.earlier.slice(0, -1);
    // A link has filters, and no history of them.
    this.go(last ?? (filter.length ? { filter: filter.slice(0, -1) } : { range: "", exact: "" }));
  }
}
