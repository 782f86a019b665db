// What every view shares: the state, the answers, and the ways to move on.

import type { Answers, Backend, Figure, FunctionInfo, Id, Query, Summary, Topic } from "./api";
import { amount } from "./figures";
import type { Lens } from "./figures";
import { shortName } from "./names";
import { FRESH_VIEW, fragmentOf, idIn, parseState, referenceTo, splitFilter } from "./state";
import type { Mode, State } from "./state";

export interface View {
  readonly element: HTMLElement;
  /** `isCurrent` turns false once a later update has begun. */
  update(isCurrent: () => boolean): Promise<void>;
  /** The element that takes its keys. */
  readonly keyboard?: HTMLElement;
}

export type FilterVerb = "focus" | "ignore" | "hide" | "thread";
type Filters = Pick<State, "filter" | "range" | "exact">;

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
  private readonly earlierFilters: Filters[] = [];
  private numBusy = 0;

  constructor(readonly backend: Backend) {
    addEventListener("popstate", () => {
      this.state = parseState(location.hash);
      this.onChange();
    });
  }

  /** Views are updated only once there is one. */
  get summary(): Summary {
    if (!this.known) throw new Error("The profile has not been read yet.");
    return this.known;
  }

  async readSummary(): Promise<Summary> {
    return (this.known = await this.ask("summary", { figure: this.state.figure }));
  }

  get figure(): Figure {
    const figures = this.known?.figures ?? [];
    return figures.find((figure) => figure === this.state.figure) ?? figures[0] ?? "calls";
  }

  get lens(): Lens {
    const modes: Mode[] = ["absolute", "delta", "ratio"];
    const mode = this.known?.old && (modes.find((name) => name === this.state.mode) ?? "delta");
    return {
      figure: this.figure,
      mode,
      whole: amount(this.known?.sum.costs, "total", this.figure),
    };
  }

  /** An id, unless somebody typed a name into the URL. */
  get selected(): string {
    return idIn(this.state.fn) || (this.known?.hottest ?? "");
  }

  private get basis(): Query {
    const { filter, range, exact, parameters, templates } = this.state;
    return {
      filter: filter.map(splitFilter).map(([verb, reference]) => `${verb}:${idIn(reference)}`),
      range: range || undefined,
      exact: exact || undefined,
      style: (parameters ? 0 : 1) + (templates ? 0 : 2),
    };
  }

  /** Equal for as long as a view that depends on `more` has nothing new to show. */
  stamp(...more: unknown[]): string {
    return JSON.stringify([this.edition, this.basis, this.lens, more]);
  }

  async ask<T extends Topic>(topic: T, query: Query = {}): Promise<Answers[T]> {
    const answer = await this.backend.ask(topic, { ...this.basis, ...query });
    if (answer.functions !== this.lastDescribed)
      for (const [id, info] of Object.entries(answer.functions)) this.functions.set(id, info);
    this.lastDescribed = answer.functions;
    return answer;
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
      history.pushState(null, "", this.linkTo(change));
    this.state = this.next(change);
    this.onChange();
  }

  /** For changes too small to be steps, such as moving down a table. */
  adjust(change: Partial<State>): void {
    this.state = this.next(change);
    try {
      history.replaceState(null, "", fragmentOf(this.state));
    } catch {
      // Safari refuses when a key repeats quickly. The next change catches up.
    }
    this.onChange();
  }

  reference(id: Id): string {
    return this.functions.has(id) ? referenceTo(id, shortName(this.info(id).label)) : id;
  }

  open(id: Id, view = "function"): void {
    this.go({ ...FRESH_VIEW, view, fn: this.reference(id) });
  }

  setFilters(change: Partial<Filters>): void {
    const { filter, range, exact } = this.state;
    this.earlierFilters.push({ filter, range, exact });
    this.go(change);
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
    return (
      this.earlierFilters.length > 0 || this.state.filter.length > 0 || this.state.range !== ""
    );
  }

  undo(): void {
    const { filter } = this.state;
    // A link has filters, and no history of them.
    this.go(
      this.earlierFilters.pop() ??
        (filter.length ? { filter: filter.slice(0, -1) } : { range: "", exact: "" }),
    );
  }
}
