// Holds every view against the JSON that the page's own command line gives.

import assert from "node:assert/strict";
import { build, only, rerun } from "./harness";
import { PageReader } from "./reading";
import type { Evaluate, Item } from "./reading";
import { Terminal, json, treeTable, valuesOf } from "./terminal";
import type { Changed, Diff, Site, Table, Values } from "./terminal";

/** depot.cpp's own metric. */
export const ROWS = "<b>today's rows</b>";

/** Two runs of two versions. */
export function recordDepot(): [old: string, now: string] {
  const version = (name: string, ...flags: string[]) => {
    build("depot", "depot.cpp", "--footfall-mode=timeline", ...flags);
    return rerun("depot", name);
  };
  return [version("old"), version("new", "-DREVISED")];
}

/** Every figure that the row shows. With a `prefix`, only those of the old side. */
function checkRow(what: string, shown: Values, wanted: Values | undefined, prefix = ""): void {
  assert.ok(wanted, `${what} is only in the page`);
  const columns = Object.keys(shown).filter((column) => !column.startsWith("old-"));
  assert.ok(columns.length, `${what} has no figures`);
  assert.deepEqual(
    { what, values: columns.map((column) => [column, shown[prefix + column]]) },
    { what, values: columns.map((column) => [column, wanted[column]]) },
  );
}

function checkTable(view: string, rows: Item[], wanted: Table): void {
  assert.ok(wanted.size, `${view} is empty`);
  assert.deepEqual(rows.map(({ path }) => path).sort(), [...wanted.keys()].sort(), view);
  for (const { path, values } of rows) checkRow(`${view}: ${path}`, values, wanted.get(path));
}

/** The boxes that were read are right, and none that is wide enough to be read is missing. */
function checkFlame(boxes: Item[], wanted: Table, column: string, whole: number): void {
  for (const { path, values } of boxes) checkRow(`flame: ${path}`, values, wanted.get(path));
  for (const [path, values] of wanted)
    if ((values[column] ?? 0) > whole / 20)
      assert.ok(
        boxes.some((box) => box.path === path),
        `the flame graph lacks ${path}`,
      );
}

const WAITS = ["active", "runnable", "idle", "lock-wait", "lock-blame", "serial"];
const HOTTEST = 'main .list:not([aria-label="Hot path"]) [data-fn].row';

/** By the nodes' ids, since the graph shortens their names. */
async function readGraph(page: PageReader): Promise<[nodes: Item[], edges: Item[]]> {
  const names = new Map((await page.read("functions")).map(({ data, name }) => [data.fn, name]));
  const parts = await page.read("graph", ".node, .edge:not(.indirect)");
  for (const part of parts)
    part.path = [part.data.fn, part.data.from, part.data.to]
      .flatMap((id) => names.get(id) ?? [])
      .join(" > ");
  const nodes = parts.filter(({ data }) => data.fn);
  assert.ok(nodes.length > 1);
  return [nodes, parts.filter(({ data }) => data.from)];
}

async function checkGraph(page: PageReader, terminal: Terminal, figure: string): Promise<void> {
  const [nodes, edges] = await readGraph(page);
  for (const { path, data } of nodes) {
    const { self, total } = terminal.functions().get(path) ?? assert.fail(path);
    assert.deepEqual([path, Number(data.self), Number(data.total)], [path, self ?? 0, total ?? 0]);
  }
  const all = terminal.report("graph");
  const nameOf = (id: number) => all.functions[id]?.name ?? "";
  assert.ok(edges.length);
  for (const { path, data } of edges) {
    const edge = all.edges.find(
      ({ caller, callee }) => `${nameOf(caller)} > ${nameOf(callee)}` === path,
    );
    // In a range, a call may have begun earlier, and the report lists only those that were made.
    if (!edge && data.calls === "0") continue;
    const { total, calls } = valuesOf(edge ?? assert.fail(path), figure);
    assert.deepEqual([path, Number(data.total), Number(data.calls)], [path, total, calls]);
  }
}

async function checkDetails(page: PageReader, terminal: Terminal, figure: string): Promise<void> {
  const view = "function&fn=Shelf::load";
  const all = terminal.other("function", "Shelf::load");
  const rows = await page.read(view, "main .figures [data-figure]");
  assert.ok(rows.some(({ data }) => data.figure === figure));
  for (const { data, values } of rows)
    checkRow(
      `details: ${data.figure}`,
      values,
      all.functions[0] && valuesOf(all.functions[0], data.figure ?? ""),
    );

  for (const [title, sites] of [
    ["Callers", all.callers],
    ["Callees", all.callees],
  ] as const) {
    const shown = await page.read(view, `main [aria-label="${title}"] :is(.neighbour, .site)`);
    const nameOf = (site: Site) => all.functions[site.function ?? -1]?.name;
    assert.deepEqual(
      new Set(shown.map(({ name }) => name).filter(Boolean)),
      new Set(sites.map(nameOf)),
    );
    let own: Site[] = [];
    for (const { name, text, values } of shown) {
      if (name) own = sites.filter((site) => nameOf(site) === name);
      const parts = name ? own : [only(own.filter(({ line }) => text.endsWith(`:${line}`)))];
      const sum = (column: string) =>
        parts.reduce((part, site) => part + (valuesOf(site, figure)[column] ?? 0), 0);
      const [total, calls] = [sum("total"), sum("calls")];
      checkRow(`${title}: ${text}`, values, { total, calls, each: calls ? total / calls : null });
    }
  }
}

async function checkSource(page: PageReader, terminal: Terminal, figure: string): Promise<void> {
  const { lines } = only(terminal.other("annotate", "depot.cpp").listings);
  // The page also has the first lines of functions that the filters left nothing of.
  const rows = (await page.read("source&fn=main", "main .line:has([data-column])")).filter(
    ({ data, values }) =>
      Object.values(values).some(Boolean) || lines.some(({ line }) => line === Number(data.line)),
  );
  assert.deepEqual(
    rows.map(({ data }) => Number(data.line)),
    lines.map(({ line }) => line),
  );
  const hasOwn = lines.some(({ metrics }) => figure in metrics);
  lines.forEach(({ line, count, metrics, total_metrics }, at) =>
    checkRow(`line ${line}`, rows[at]?.values ?? {}, {
      calls: count,
      self: metrics[hasOwn ? figure : "cycles"] ?? null,
      total: total_metrics[figure],
    }),
  );
}

async function checkReport(page: PageReader, command: string, figure: string): Promise<void> {
  const terminal = new Terminal(command, figure);
  const { totals, metrics } = terminal.report("flat");
  const tiles = await page.read("overview", ".tile[data-figure]");
  // A metric of waits has no tile where it says next to nothing.
  const { time = 0, active = 0 } = totals.metrics;
  const isMinor = (name: string) =>
    WAITS.includes(name) &&
    name !== figure &&
    (name === "active" ? time - active : (totals.metrics[name] ?? 0)) <= active / 20;
  assert.deepEqual(
    new Map(tiles.map(({ data }) => [data.figure, Number(data.value)])),
    new Map(
      metrics
        .filter(({ name }) => name !== "samples" && !isMinor(name))
        .map(({ name }) => [name, totals.metrics[name]]),
    ),
  );
  const order = [...terminal.functions().keys()];
  const hottest = await page.read("overview", HOTTEST);
  checkTable("overview", hottest, new Map([...terminal.functions()].slice(0, 15)));
  const path = await page.read("overview", '[aria-label="Hot path"] [data-fn].row');
  const names = path.map(({ name }) => name);
  path.forEach(({ values }, at) =>
    checkRow("hot path", values, terminal.tree("tree").get(names.slice(0, at + 1).join(" > "))),
  );

  assert.deepEqual(
    (await page.read("functions")).map(({ name }) => name),
    order,
  );
  for (const [view, wanted] of terminal.tables()) checkTable(view, await page.read(view), wanted);
  await checkDetails(page, terminal, figure);

  // A short run may have no sample of some kind, and then there is nothing to draw.
  const whole = totals.metrics[figure] ?? 0;
  if (!whole) return;
  assert.ok(path.length);
  const zeroed = (table: Table): Table =>
    new Map(
      [...table].map(([key, { self, total }]) => [key, { self: self ?? 0, total: total ?? 0 }]),
    );
  checkFlame(await page.read("flame", ".tooltip"), zeroed(terminal.tree("tree")), "total", whole);
  checkFlame(
    await page.read("flame&by=up", ".tooltip"),
    zeroed(terminal.tree("bottom-up")),
    "self",
    whole,
  );
  await checkGraph(page, terminal, figure);
  // annotate takes no range.
  if (!command.includes("--from")) await checkSource(page, terminal, figure);
}

/** Where one side counts nothing, the page has a blank and diff has a zero. */
function checkChanges(what: string, row: Item, wanted: Changed): void {
  const columns = (["self", "total", "calls"] as const).filter((column) => column in row.values);
  assert.ok(columns.length, `${what} has no figures`);
  for (const column of columns) {
    const old = `old-${column}`;
    const change = wanted[column] ?? assert.fail(`${what} has no ${column}`);
    assert.deepEqual(
      [what, column, row.values[column] ?? 0, row.values[old] ?? 0, row.noise[old] ?? 0],
      [what, column, change.new, change.old, change.error],
    );
  }
}

async function checkDiff(page: PageReader, command: string, figure: string): Promise<void> {
  const diff = json(
    `${command} --view tree --sort ${figure === "calls" ? "calls" : "self"}`,
  ) as Diff;
  const byName = (name: string) => only(diff.functions.filter((f) => f.name === name));
  for (const { data, values } of await page.read("overview", ".tile[data-figure]")) {
    const change = diff.totals.metrics[data.figure ?? ""];
    assert.deepEqual([Number(data.value), values["old-total"]], [change?.new, change?.old]);
  }
  const order = diff.functions.map(({ name }) => name);
  for (const [view, selector, most] of [
    ["overview", HOTTEST, 15],
    ["functions", undefined, Infinity],
  ] as const) {
    const rows = await page.read(view, selector);
    assert.deepEqual(
      rows.map(({ name }) => name),
      order.slice(0, most),
    );
    for (const row of rows) checkChanges(row.name, row, byName(row.name));
  }

  const paths = treeTable(diff.tree, (node) => [
    diff.functions.find(({ id }) => id === node.function)?.name,
    { at: diff.tree.indexOf(node) },
  ]);
  const nodeAt = (path: string) => diff.tree[paths.get(path)?.at ?? -1] ?? assert.fail(path);
  const down = await page.read("down");
  assert.deepEqual(down.map(({ path }) => path).sort(), [...paths.keys()].sort());
  for (const row of down) checkChanges(row.path, row, nodeAt(row.path));

  const details = await page.read("function&fn=Shelf::load", "main .figures [data-figure]");
  checkChanges(
    "details",
    only(details.filter(({ data }) => data.figure === figure)),
    byName("Shelf::load(int)"),
  );

  const lines = await page.read("source&fn=main", "main .line:has([data-column])");
  const changed = diff.lines.flatMap(({ old, new: now }) => (old && now ? [{ old, now }] : []));
  assert.ok(changed.length);
  for (const { old, now } of changed) {
    const { values } = only(lines.filter(({ data }) => Number(data.line) === now.line));
    assert.deepEqual(
      [now.line, values.calls, values["old-calls"]],
      [now.line, now.count, old.count],
    );
    if ("self" in values)
      assert.deepEqual(
        [values.self, values["old-self"]],
        [now.metrics[figure], old.metrics[figure]],
      );
  }

  // diff has none of these tables, so each side is held against its own report.
  const [, , oldPath, newPath, ...rest] = command.split(" ");
  const sides = [oldPath, newPath].map((path) =>
    new Terminal(["footfall report", path, ...rest].join(" "), figure).tables(),
  );
  for (const [at, [view]] of (sides[0] ?? []).entries()) {
    if (view === "functions" || view === "down") continue;
    let rows = await page.read(view);
    let tables = sides.map((side) => side[at]?.[1] ?? assert.fail(view));
    // The page puts a library's function in its module if either side knows that.
    const nameIn = (path: string) => path.split(" > ").slice(1).join(" > ");
    const paths = [...new Set(tables.flatMap((table) => [...table.keys()]))].filter(nameIn);
    if (view.endsWith("module") && new Set(paths.map(nameIn)).size < paths.length) {
      rows = rows.map((row) => ({ ...row, path: nameIn(row.path) })).filter(({ path }) => path);
      assert.equal(rows.length, new Set(rows.map(({ path }) => path)).size);
      tables = tables.map(
        (table) =>
          new Map(
            [...table].filter(([path]) => nameIn(path)).map(([path, all]) => [nameIn(path), all]),
          ),
      );
    }
    assert.deepEqual(
      new Set(rows.map(({ path }) => path)),
      new Set(tables.flatMap((table) => [...table.keys()])),
    );
    const zeroed = (values: Values = {}) => ({
      self: 0,
      total: 0,
      calls: 0,
      ...Object.fromEntries(Object.entries(values).map(([column, value]) => [column, value ?? 0])),
    });
    for (const { path, values } of rows)
      tables.forEach((table, side) => {
        const shown = Object.fromEntries(
          Object.entries(values).map(([column, value]) => [column, value ?? 0]),
        );
        checkRow(`${view}: ${path}`, shown, zeroed(table.get(path)), side ? "" : "old-");
      });
  }

  if (!diff.totals.metrics[figure]?.new) return;
  const boxes = await page.read("flame", ".tooltip");
  assert.ok(boxes.length);
  for (const { path, values } of boxes)
    assert.deepEqual(
      [path, values.total, values.old],
      [path, nodeAt(path).total?.new, nodeAt(path).total?.old],
    );
  for (const { path, data } of (await readGraph(page))[0])
    assert.deepEqual(
      [Number(data.self), Number(data.total)],
      [byName(path).self?.new, byName(path).total?.new],
    );
}

/** `filters` is a part of a fragment, and `flags` must be in the command that the page shows. */
export async function checkAgreement(
  evaluate: Evaluate,
  figure: string,
  filters = "",
  flags = /^footfall/,
): Promise<void> {
  const page = new PageReader(evaluate, `figure=${encodeURIComponent(figure)}&${filters}`);
  const command = only(await page.read("overview", ".command code")).text;
  console.log(`  ${command}`);
  assert.match(command, flags);
  assert.equal((json(command) as { metric: string }).metric, figure);
  await (command.startsWith("footfall diff") ? checkDiff : checkReport)(page, command, figure);
}
