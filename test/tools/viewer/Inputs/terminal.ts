// The JSON of report, function, annotate and diff, as tables like the page's.

import { execFileSync } from "node:child_process";
import type { Item } from "./reading";

type Known = number | null;
export type Values = Item["values"];
/** By path. */
export type Table = Map<string, Values>;

interface Costed {
  calls: Known;
  self_cycles?: Known;
  total_cycles: Known;
  metrics: Record<string, { self?: Known; total: Known } | undefined>;
}
type Named = Costed & { name: string; instrumented: boolean };
type TreeNode = Costed & { parent: number | null; function: number };
type Group = Costed & { name: string | null; functions: number[] };
export type Site = Costed & { function: number | null; line: number | null };
type Sums = Record<string, number | undefined>;

interface Printed {
  metrics: { name: string }[];
  totals: { metrics: Sums };
  functions: Named[];
  edges: (Costed & { caller: number; callee: number })[];
  threads: { name: string; calls: number; metrics: Sums }[];
  tree: TreeNode[];
  bottom_up: TreeNode[];
  classes: Group[];
  files: Group[];
  modules: Group[];
  callers: Site[];
  callees: Site[];
  listings: {
    lines: { line: number; count: Known; metrics: Sums; total_metrics: Record<string, Known> }[];
  }[];
}

type Change = { old: number; new: number; error: number } | null;
export type Changed = Record<"self" | "total" | "calls", Change>;
type LineSide = { line: number; count: number; metrics: Sums } | null;

export interface Diff {
  totals: { metrics: Record<string, Change> };
  functions: (Changed & { id: number; name: string })[];
  tree: (Changed & { parent: number | null; function: number })[];
  lines: { old: LineSide; new: LineSide }[];
}

const printed = new Map<string, unknown>();

/** Through a shell, as a user would paste it. */
export function json(line: string): unknown {
  if (!printed.has(line))
    printed.set(
      line,
      JSON.parse(execFileSync("sh", ["-c", `${line} --json`], { encoding: "utf8" })),
    );
  return printed.get(line);
}

export function valuesOf(row: Costed, figure: string): Values {
  // Only their own fields tell cycles that are not counted from none.
  const { self, total } =
    figure === "cycles"
      ? { self: row.self_cycles, total: row.total_cycles }
      : (row.metrics[figure] ?? {});
  return {
    self,
    total,
    calls: row.calls,
    each: row.calls && typeof total === "number" ? total / row.calls : null,
  };
}

/** Nothing counts the calls within a library. The page has a blank for them, and the JSON a 0. */
function valuesIn(row: Costed, figure: string, of: Named | undefined): Values {
  const values = valuesOf(row, figure);
  if (of?.instrumented !== false || of.calls !== 0) return values;
  return { ...values, calls: null, ...(figure === "calls" && { self: null }) };
}

export function treeTable<Node extends { parent: number | null }>(
  nodes: Node[],
  describe: (node: Node) => [string | undefined, Values],
): Table {
  const pathOf = (node: Node | undefined): string[] =>
    node ? [...pathOf(nodes[node.parent ?? -1]), describe(node)[0] ?? ""] : [];
  return new Map(nodes.map((node) => [pathOf(node).join(" > "), describe(node)[1]]));
}

/** What the terminal says of one profile. */
export class Terminal {
  constructor(
    private readonly command: string,
    private readonly figure: string,
  ) {}

  report(view: string): Printed {
    return json(`${this.command} --view ${view} --all`) as Printed;
  }

  other(subcommand: string, name: string): Printed {
    return json(
      this.command.replace("footfall report", `footfall ${subcommand} ${name}`),
    ) as Printed;
  }

  functions(): Table {
    const { functions } = this.report("flat");
    return new Map(functions.map((f) => [f.name, valuesIn(f, this.figure, f)]));
  }

  tree(view: "tree" | "bottom-up"): Table {
    const all = this.report(view);
    const nodes = view === "tree" ? all.tree : all.bottom_up;
    // Bottom-up, the figures are those of the function at the top.
    const ownerOf = (node: TreeNode): Named | undefined => {
      const parent = view === "bottom-up" && nodes[node.parent ?? -1];
      return parent ? ownerOf(parent) : all.functions[node.function];
    };
    return treeTable(nodes, (node) => [
      all.functions[node.function]?.name,
      valuesIn(node, this.figure, ownerOf(node)),
    ]);
  }

  groups(view: "classes" | "files" | "modules"): Table {
    const all = this.report(view);
    const table: Table = new Map();
    for (const group of all[view]) {
      const name = group.name ?? (view === "classes" ? "[no scope]" : "[unnamed]");
      table.set(name, valuesOf(group, this.figure));
      for (const member of group.functions.flatMap((id) => all.functions[id] ?? []))
        table.set(`${name} > ${member.name}`, valuesIn(member, this.figure, member));
    }
    return table;
  }

  threads(): Table {
    const { threads } = this.report("flat");
    return new Map(
      threads.map(({ name, calls, metrics }) => [name, { total: metrics[this.figure], calls }]),
    );
  }

  /** For each view that is a table. */
  tables(): [view: string, Table][] {
    return [
      ["functions", this.functions()],
      ["down", this.tree("tree")],
      ["up", this.tree("bottom-up")],
      ["classes", this.groups("classes")],
      ["classes&by=file", this.groups("files")],
      ["classes&by=module", this.groups("modules")],
      ["threads", this.threads()],
    ];
  }
}
