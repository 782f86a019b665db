// Checks each view's figures against report --json. The server and the exported
// page both have to pass.

import assert from "node:assert/strict";
import { lineWith, named, only, report, step } from "./harness";
import type { Report, Viewer } from "./harness";

const FULL_NAMES = "parameters=shown&templates=full";

/** A function that was only sampled, inside a library, shows no count. The JSON has zero. */
export const callsIn = (values: { calls?: number }): number => values.calls ?? 0;

/** The whole function list, in cycles. */
export async function checkFunctions(viewer: Viewer, expected: Report): Promise<void> {
  const shown = (await viewer.rows()).map(({ values }) => [
    callsIn(values),
    values.self ?? null,
    values.total ?? null,
  ]);
  const wanted = expected.functions.map((f) => [f.calls, f.self_cycles, f.total_cycles]);
  assert.deepEqual(shown.sort(), wanted.sort());
}

export async function checkViews(viewer: Viewer, file: string): Promise<void> {
  const all = report("--view", "tree", file);
  const [spin, add, total, descend] = [
    named(all, "spin"),
    named(all, "::add"),
    named(all, "::total"),
    named(all, "descend"),
  ];
  const { main, page } = viewer;

  await step("overview", async () => {
    assert.match(await main.locator(".run").innerText(), /\.\/shop\s+exited with status 3/);
    for (const [figure, field] of [
      ["time", "time_ns"],
      ["waiting", "waiting_ns"],
      ["cycles", "cycles"],
      ["calls", "calls"],
    ] as const)
      assert.equal(
        Number(await main.locator(`[data-figure=${figure}]`).getAttribute("data-value")),
        all.totals[field],
      );
    const hottest = await viewer.rows('[aria-label="Hottest functions"] [data-fn].row');
    assert.deepEqual(
      hottest.map(({ values }) => values.self),
      all.functions
        .slice(0, 15)
        .map((f) => f.self_ns)
        .sort((a, b) => b - a),
    );
    await viewer.button("Cycles");
    const path = await viewer.rows('[aria-label="Hot path"] [data-fn].row');
    assert.deepEqual(
      path.map(({ name }) => name),
      ["main", "shop::Till::total", "shop::Basket<...>::add", "shop::spin"],
    );
    assert.equal(path[2]?.values.total, add.total_cycles);
  });

  await step("function list", async () => {
    await viewer.go(`view=functions&${FULL_NAMES}`);
    const rows = await viewer.rows();
    assert.equal(rows.length, all.functions.length);
    for (const f of all.functions) {
      const { values } = only(rows.filter(({ name }) => name === f.name));
      assert.deepEqual(
        [callsIn(values), values.self, values.total],
        [f.calls, f.self_ns, f.total_ns],
      );
    }
    await viewer.button("Waiting");
    assert.equal((await viewer.row("usleep")).values.self, named(all, "usleep").self_waiting_ns);
    await viewer.button("Cycles");
    await checkFunctions(viewer, all);
    assert.deepEqual(
      (await viewer.rows("main .row:has(.recursive)")).map(({ name }) => name),
      [descend.name],
    );

    const calls = all.functions
      .map((f) => f.calls)
      .filter(Boolean)
      .sort((a, b) => b - a);
    for (const order of [calls, calls.toReversed()]) {
      await viewer.click(main.locator("[data-sort=calls]"));
      assert.deepEqual(
        (await viewer.rows()).map(({ values }) => callsIn(values)).filter(Boolean),
        order,
      );
    }
    await viewer.press("/", "B", "a", "S", "k", "Enter");
    assert.deepEqual(
      (await viewer.rows()).map(({ name }) => name),
      [add.name],
    );
    await viewer.press("t");
    assert.equal(only(await viewer.rows()).name, "shop::Basket<...>::add(int, char const*)");
    await viewer.press("p");
    assert.equal(only(await viewer.rows()).name, "shop::Basket<...>::add");
  });

  await step("top-down tree", async () => {
    await viewer.go(`view=down&figure=cycles&${FULL_NAMES}`);
    for (const closed = main.locator('[aria-expanded="false"] .twisty'); await closed.count();)
      await viewer.click(closed.first());
    const depthOf = (id: number | null): number =>
      id === null ? 0 : 1 + depthOf(all.tree[id]?.parent ?? null);
    const wanted = all.tree.map((node) => [
      all.functions[node.function]?.name,
      depthOf(node.id),
      node.calls,
      node.total_cycles,
    ]);
    const shown = (await viewer.rows()).map(({ name, level, values }) => [
      name,
      level,
      callsIn(values),
      values.total ?? null,
    ]);
    assert.deepEqual(shown.sort(), wanted.sort());
    await viewer.press("Home", "ArrowLeft");
    assert.deepEqual(
      (await viewer.rows()).slice(0, 2).map(({ level }) => level),
      [1, 1],
    );
  });

  const spinFromAdd = only(
    all.tree.filter(
      (node) => node.function === spin.id && all.tree[node.parent ?? -1]?.function === add.id,
    ),
  );

  await step("bottom-up tree", async () => {
    await viewer.go("view=up&figure=cycles");
    await viewer.press("Home", "ArrowRight");
    const callers = await viewer.rows('main [aria-level="2"]');
    assert.equal(callers.length, all.edges.filter(({ callee }) => callee === spin.id).length);
    assert.equal(
      callers.reduce((sum, { values }) => sum + (values.self ?? 0), 0),
      spin.self_cycles,
    );
    assert.deepEqual(
      [callers[0]?.values.self, callers[0]?.values.calls],
      [spinFromAdd.self_cycles, spinFromAdd.calls],
    );
    await viewer.press("e");
    assert.equal(only(await viewer.rows('main [aria-selected="true"]')).name, "main");
  });

  await step("classes and threads", async () => {
    await viewer.go("view=classes&figure=cycles");
    const { values } = await viewer.row("Till");
    assert.deepEqual(
      [values.self, values.total, values.calls],
      [total.self_cycles, total.total_cycles, total.calls],
    );
    await viewer.click(main.locator(".row", { hasText: "Till" }).locator(".twisty"));
    assert.equal(only(await viewer.rows('main [aria-level="2"]')).name, "shop::Till::total");
    await viewer.go("view=threads");
    const threads = (await viewer.rows()).map(({ name, values }) => [
      name,
      values.total,
      values.calls,
    ]);
    assert.deepEqual(
      threads,
      all.threads.map((thread) => [thread.name, thread.time_ns, thread.calls]),
    );
  });

  await step("flame graph", async () => {
    await viewer.go("view=flame&figure=cycles");
    const level = (depth: number) => 19 * depth + 9;
    assert.equal((await viewer.hover(20, level(0))).values.total, all.totals.cycles);
    const box = await viewer.hover(20, level(4));
    assert.deepEqual([box.name, box.values.total], ["shop::spin", spinFromAdd.total_cycles]);
    const right = ((await main.locator("canvas").boundingBox())?.width ?? 0) - 5;
    assert.equal((await viewer.hover(right, level(1))).name, "clerk");
    await viewer.click(main.locator("canvas"), {
      position: { x: right, y: level(1) },
      clickCount: 2,
    });
    assert.equal((await viewer.hover(20, level(2))).values.total, descend.total_cycles);
    await viewer.press("Escape", "/", "d", "e", "s", "c");
    assert.equal(
      Number(await main.locator("[data-matched]").getAttribute("data-matched")),
      descend.total_cycles,
    );
    await viewer.button("Bottom-up");
    assert.equal((await viewer.hover(20, level(1))).values.self, spin.self_cycles);
    assert.doesNotMatch((await viewer.hover(20, level(1))).text, /total/);
  });

  await step("call graph", async () => {
    await viewer.go("view=graph&figure=cycles");
    const idOf = (text: string) => main.locator(".node", { hasText: text }).getAttribute("data-fn");
    assert.equal(
      Number(await main.locator(".node", { hasText: "descend" }).getAttribute("data-total")),
      descend.total_cycles,
    );
    const edge = async (from: string) =>
      main.locator(
        `[data-from="${String(await idOf(from))}"][data-to="${String(await idOf("spin"))}"]`,
      );
    const [heavy, light] = [await edge("Basket"), await edge("audit")];
    assert.equal(Number(await heavy.getAttribute("data-calls")), spinFromAdd.calls);
    const widths = await Promise.all(
      [heavy, light].map((each) => each.locator(".wire").getAttribute("stroke-width")),
    );
    assert.ok(Number(widths[0]) > 2 * Number(widths[1]));
  });

  await step("a function's page", async () => {
    await viewer.click(main.locator(".node", { hasText: "spin" }).locator(".label"), {
      clickCount: 2,
    });
    const callers = await viewer.rows('main [aria-label="Callers"] .neighbour');
    const counts = all.edges.filter(({ callee }) => callee === spin.id).map(({ calls }) => calls);
    assert.deepEqual(callers.map(({ values }) => values.calls).sort(), counts.sort());
    const share = (100 * (spinFromAdd.total_cycles ?? 0)) / (spin.total_cycles ?? 0);
    assert.match(
      callers[0]?.text ?? "",
      new RegExp(`^${share.toFixed(1)}%[^]*shop.cpp:${lineWith("from add")}`),
    );
    await viewer.click(main.getByRole("link", { name: "add" }).first());
    assert.equal(
      (await viewer.row("spin", 'main [aria-label="Callees"] .row')).values.total,
      spinFromAdd.total_cycles,
    );
    const { durations } = named(report("--durations", file), "::add");
    for (const name of ["min", "median", "mean", "p99", "max"])
      assert.equal(
        Number(await main.locator(`[data-statistic=${name}]`).getAttribute("data-value")),
        durations?.[`${name}_ns`],
      );
  });

  await step("source", async () => {
    await viewer.press("s");
    const line = (text: string) => main.locator(`[data-line="${lineWith(text)}"]`);
    let numChecked = 0;
    for (const { line: number, count, cycles } of all.lines.filter(
      (each) => each.file === "shop.cpp" && each.line < 30,
    )) {
      const { values } = only(await viewer.rows(`[data-line="${number}"]`));
      assert.deepEqual([values.calls, values.self], [count, cycles]);
      numChecked++;
    }
    assert.ok(numChecked > 5);
    assert.match(String(await line("// never").getAttribute("class")), /cold/);
    assert.match(
      await line("the hot line").innerText(),
      /<b id="markup">the hot line<\/b> <\/script>/,
    );
    assert.equal(await page.locator("#markup").count(), 0);
    assert.equal(
      await line("for (int i = 0; i < rounds").locator(".keyword").first().innerText(),
      "for",
    );
    const isPainted = (canvas: HTMLCanvasElement) =>
      canvas.getContext("2d")?.getImageData(0, 0, 1, canvas.height).data.some(Boolean);
    assert.ok(await main.locator(".heat").evaluate(isPainted));
    await viewer.click(line("from add").getByRole("link"));
    assert.equal(
      await main.locator('[aria-selected="true"]').getAttribute("data-line"),
      String(lineWith("void spin")),
    );
  });
}
