// The function list, both trees, the classes and the threads: one table, which
// differs only in the rows that it asks for.

import { chooseThread } from "../actions";
import type { Level, Row, RowKind } from "../api";
import { button, choice, fill, h, onKey } from "../dom";
import type { Child } from "../dom";
import { amount, columnsFor, figureCells, figureTitles, shareCell } from "../figures";
import type { Column } from "../figures";
import { formatCount, formatTime } from "../format";
import { coarseTag, functionName, nameElement, presenceTag } from "../names";
import { Branch, PAGE, ancestorsOf } from "../outline";
import type { Spot } from "../outline";
import { Scroller } from "../scroller";
import { SearchBox } from "../search";
import type { Session, View } from "../session";

const ROW_HEIGHT = 22;
const INDENT = 14;
/** Deeper rows would leave no room for their names, so the tree slides left. */
const MOST_INDENTS = 16;

const NOUNS: Record<RowKind, [one: string, many: string]> = {
  flat: ["function", "functions"],
  down: ["root", "roots"],
  up: ["function", "functions"],
  class: ["class or namespace", "classes and namespaces"],
  file: ["file", "files"],
  module: ["module", "modules"],
  thread: ["thread", "threads"],
};
const HINTS: Partial<Record<RowKind, string>> = {
  down: "Under each function are those that it calls.",
  up: "Under each function are its callers.",
  thread: "Double-click a thread to see only it in every view.",
};
const GROUPINGS: [RowKind, string][] = [
  ["class", "Classes"],
  ["file", "Files"],
  ["module", "Modules"],
];

export class TableView implements View {
  private readonly list = new Scroller(ROW_HEIGHT, (line) => this.makeRow(line));
  readonly keyboard = this.list.element;
  private readonly search: SearchBox;
  private readonly controls = h("div", "controls");
  private readonly heading = h("div", "row heading");
  readonly element: HTMLElement;

  private top = new Branch("");
  private cursor = -1;
  private stamp = "";
  private shownKind: RowKind | undefined;
  private shownSelection = "";
  private columns: Column[] = [];

  constructor(
    private readonly session: Session,
    private readonly usualKind: RowKind,
  ) {
    this.search = new SearchBox(session, "Filter by name", this.keyboard);
    const bar = h("div", "bar", usualKind !== "down" && this.search.element, this.controls);
    this.element = h("div", "view table", bar, this.heading, this.keyboard);
    this.keyboard.setAttribute("role", "tree");
    onKey(this.keyboard, (key) => this.press(key));
  }

  private get kind(): RowKind {
    const chosen = GROUPINGS.find(([kind]) => kind === this.session.state.by);
    return this.usualKind === "class" && chosen ? chosen[0] : this.usualKind;
  }

  get target(): Row | "nothing" | undefined {
    const row = this.rowAt(this.top.spotAt(this.cursor));
    if (row) return row.id === undefined ? row : undefined;
    // A list of functions may have the selected one further down.
    const listsFunctions = this.isTree || this.kind === "flat";
    return listsFunctions && !this.session.state.q ? undefined : "nothing";
  }

  private get isTree(): boolean {
    return this.kind === "down" || this.kind === "up";
  }

  private get order(): { sort: string; ascending: boolean } {
    const wanted = this.session.state.sort;
    const sort = wanted.replace(/^\+/, "");
    if (sort === "name" || this.columns.some((column) => column === sort))
      return { sort, ascending: wanted !== sort };
    return { sort: this.columns[0] ?? "name", ascending: false };
  }

  private async fetch(path: string[], offset = 0): Promise<Level[]> {
    const { figure, mode } = this.session.lens;
    const { sort, ascending } = this.order;
    const query = {
      kind: this.kind,
      path,
      offset,
      limit: PAGE,
      figure,
      mode,
      sort,
      text: this.session.state.q,
    };
    return (await this.session.ask("rows", { ...query, ascending: ascending ? 1 : undefined }))
      .levels;
  }

  async update(isCurrent: () => boolean): Promise<void> {
    const { session, kind } = this;
    const { q, sort, node } = session.state;
    this.search.update();
    const stamp = session.stamp(kind, q, sort);
    const isNew = stamp !== this.stamp;
    if (isNew || (node && !this.top.find(node))) {
      const wanted: Column[] =
        kind === "thread"
          ? [session.summary.hasTotals ? "total" : "self", "calls"]
          : kind === "down"
            ? ["total", "self", "calls"]
            : ["self", "total", "calls"];
      this.columns = columnsFor(
        session.lens,
        kind === "flat" ? [...wanted, "each"] : wanted,
        session.summary,
      );
      // Calls add up along a tree, as any cost does.
      if (kind === "down" && session.figure === "calls") this.columns.unshift("total");
      const open = new Set([...(await this.pathsToOpen()), ...ancestorsOf(node)]);
      const levels = await this.fetch(["", ...open]);
      if (!isCurrent()) return;
      const isReload = this.stamp.replace(/\d+/, "") === stamp.replace(/\d+/, "");
      this.top = new Branch("").take(0, levels[0]);
      [...open].forEach((path, at) => this.top.attach(path, levels[at + 1]));
      [this.stamp, this.shownKind] = [stamp, kind];
      this.drawFrame();
      if (!isReload) {
        this.list.scrollTo(0);
        if (node) this.shownSelection = "";
      }
    }
    this.list.resize(this.top.size);
    this.placeCursor();
    // A search that hides the selected row selects another, for the keys to act on.
    if (q && this.cursor < 0 && this.top.count) this.select(0);
    this.list.draw();
  }

  private async pathsToOpen(): Promise<string[]> {
    if (this.shownKind === this.kind) return this.top.openPaths();
    if (this.kind !== "down") return [];
    const hot = await this.session.ask("hotpath", { figure: this.session.figure });
    return ancestorsOf(hot.rows.map((row) => row.key).join("."));
  }

  private placeCursor(): void {
    const { node } = this.session.state;
    const selection =
      node || (this.kind === "flat" || this.kind === "up" ? this.session.selected : "");
    const spot = selection ? this.top.find(selection) : undefined;
    const isNew = selection !== this.shownSelection;
    if (spot) this.cursor = spot.branch.lineOf(spot.index);
    else if (isNew || this.cursor >= this.top.size || this.rowAt(this.top.spotAt(this.cursor)))
      this.cursor = -1;
    if (spot && isNew) this.list.reveal(this.cursor);
    this.shownSelection = selection;
  }

  private drawFrame(): void {
    const { session, kind } = this;
    const { sort, ascending } = this.order;
    const title = (column: string, cells: Child, extra = "") => {
      const isAscending = column === sort ? !ascending : column === "name";
      const onclick = () => session.go({ sort: (isAscending ? "+" : "") + column });
      const direction = column !== sort ? undefined : ascending ? "ascending" : "descending";
      return h(
        "button",
        { class: `sorter ${extra}`, "aria-sort": direction, "data-sort": column, onclick },
        cells,
      );
    };
    fill(
      this.heading,
      figureTitles(this.columns, session.lens).map(([column, cells]) => title(column, cells)),
      this.showsWaiting && h("span", "cell split", "Running share"),
      title("name", h("span", "title", "Name"), "cell label"),
    );
    const regroup = (by: string) => session.go({ by, node: "" });
    const collapse = () => {
      this.top.open.clear();
      session.adjust({ node: "" });
    };
    const dive = () => this.dive();
    fill(
      this.controls,
      this.usualKind === "class" && choice("Group by", GROUPINGS, kind, regroup),
      this.isTree && [
        button("Expand hot path", "Open the costliest path below the selected row (e)", dive),
        button("Collapse all", "", collapse),
      ],
      kind !== "down" &&
        h(
          "span",
          "count",
          `${formatCount(this.top.count)} ${NOUNS[kind][this.top.count === 1 ? 0 : 1]}`,
        ),
      h(
        "span",
        "faint",
        this.top.leftOut
          ? `This file lacks ${formatCount(this.top.leftOut)} more, which footfall view has.`
          : HINTS[kind],
      ),
    );
    this.list.resize(this.top.size);
  }

  private get showsWaiting(): boolean {
    return this.kind === "thread" && this.session.summary.figures.includes("waiting");
  }

  private rowAt(spot: Spot): Row | undefined {
    return spot.branch.rows.get(spot.index);
  }

  private fetchPage({ branch, index }: Spot): void {
    const offset = index - (index % PAGE);
    if (branch.requested.has(offset)) return;
    branch.requested.add(offset);
    this.session.run(async () => {
      branch.take(offset, (await this.fetch([branch.path], offset))[0]);
      // The cursor may have got there first, as it does with End.
      const under = this.top.spotAt(this.cursor);
      if (under.branch === branch && under.index - (under.index % PAGE) === offset)
        this.select(this.cursor);
      this.list.draw();
    });
  }

  private makeRow(line: number): HTMLElement {
    const spot = this.top.spotAt(line);
    const row = this.rowAt(spot);
    if (!row) {
      this.fetchPage(spot);
      return h("div", "row");
    }
    const { session, kind } = this;
    const { id } = row;
    const info = id === undefined ? undefined : session.info(id);
    const isOpen = spot.branch.open.has(spot.index);
    const slide = Math.max(0, this.top.spotAt(this.list.first).branch.depth - MOST_INDENTS);
    const onmousedown = (event: MouseEvent) => {
      // The row is about to be drawn anew, so it would never see a click or a double click.
      if (event.button !== 0) return;
      event.preventDefault();
      this.keyboard.focus();
      this.select(line);
      if (event.target instanceof Element && event.target.matches(".twisty")) this.toggle(spot);
      else if (event.detail === 2) this.activate(spot);
    };
    const [running, waiting] = [
      amount(row.costs, "self", "running"),
      amount(row.costs, "self", "waiting"),
    ];
    return h(
      "div",
      {
        class: `row${id === session.selected ? " same" : ""}`,
        role: "treeitem",
        "aria-selected": String(line === this.cursor),
        "aria-level": spot.branch.depth + 1,
        "aria-expanded": row.expands && String(isOpen),
        "data-fn": id,
        onmousedown,
      },
      figureCells(row, this.columns, session.lens),
      this.showsWaiting &&
        h(
          "span",
          {
            class: "cell split",
            title: `${formatTime(running)} running, ${formatTime(waiting)} waiting`,
          },
          shareCell(running, running + waiting, "running"),
        ),
      h(
        "span",
        "cell label",
        h("span", {
          class: "indent",
          style: `width:${Math.max(0, spot.branch.depth - slide) * INDENT}px`,
        }),
        kind !== "flat" && kind !== "thread" && h("span", row.expands ? "twisty" : "leaf"),
        info
          ? functionName(info, kind === "down" ? row.recursive === true : undefined)
          : nameElement(row.name ?? ""),
        row.coarse && coarseTag(),
        session.lens.mode && presenceTag(row),
        h("span", "place", row.detail ?? (info && (info.place || info.module))),
      ),
    );
  }

  private select(line: number): void {
    this.cursor = line;
    this.list.reveal(line);
    const spot = this.top.spotAt(line);
    const row = this.rowAt(spot);
    if (!row) return;
    const node = this.kind === "flat" ? "" : spot.branch.pathOf(row);
    this.session.adjust(
      row.id === undefined ? { node } : { node, fn: this.session.reference(row.id) },
    );
  }

  private async open(spot: Spot): Promise<Branch | undefined> {
    const row = this.rowAt(spot);
    if (row?.expands && !spot.branch.open.has(spot.index)) {
      const path = spot.branch.pathOf(row);
      this.top.attach(path, (await this.fetch([path]))[0]);
    }
    return spot.branch.open.get(spot.index);
  }

  private toggle(spot: Spot): void {
    this.session.run(async () => {
      if (!spot.branch.open.delete(spot.index)) await this.open(spot);
      this.session.adjust({});
    });
  }

  /** Goes down for as long as the first child has a good part of its parent's cost. */
  private dive(): void {
    const column = this.columns[0] ?? "total";
    const cost = (spot: Spot) => amount(this.rowAt(spot)?.costs, column, this.session.figure);
    this.session.run(async () => {
      let spot = this.top.spotAt(Math.max(0, this.cursor));
      for (let steps = 0; steps < 100; steps++) {
        const branch = await this.open(spot);
        if (!branch || cost({ branch, index: 0 }) * 5 <= cost(spot)) break;
        spot = { branch, index: 0 };
      }
      this.list.resize(this.top.size);
      this.select(spot.branch.lineOf(spot.index));
      this.keyboard.focus();
    });
  }

  private activate(spot: Spot): void {
    const row = this.rowAt(spot);
    if (!row) return;
    if (row.id !== undefined) this.session.open(row.id);
    else if (this.kind === "thread") chooseThread(this.session, row);
    else this.toggle(spot);
  }

  private press(key: string): boolean {
    const line = this.list.rowAfter(key, this.cursor);
    const spot = this.top.spotAt(this.cursor);
    const { branch, index } = spot;
    const isOpen = branch.open.has(index);
    if (line !== undefined) this.select(line);
    else if (key === "Enter") this.activate(spot);
    else if (key === "e" && this.isTree) this.dive();
    else if (key === "ArrowRight" && isOpen) this.select(this.cursor + 1);
    else if (key === " " || key === "ArrowRight" || (key === "ArrowLeft" && isOpen))
      this.toggle(spot);
    else if (key === "ArrowLeft" && branch.parent)
      this.select(branch.parent.branch.lineOf(branch.parent.index));
    else return false;
    return true;
  }
}
