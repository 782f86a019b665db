// RUN: %drive
// Every view of a served profile, and what the views share.

import assert from "node:assert/strict";
import {
  Viewer,
  eventually,
  named,
  only,
  record,
  report,
  run,
  serve,
  step,
} from "./Inputs/harness";
import { checkFunctions, checkViews, lineWith } from "./Inputs/views";

async function checkFilters(viewer: Viewer, file: string): Promise<void> {
  const { main, page } = viewer;
  const choose = async (row: string, item: RegExp) => {
    await viewer.click(main.locator(".row", { hasText: row }), { button: "right" });
    await viewer.click(page.getByRole("menuitem", { name: item }));
  };

  await step("focus, ignore, hide and undo", async () => {
    await viewer.go("view=functions&figure=cycles");
    for (const verb of ["Focus", "Ignore", "Hide"]) {
      await choose("descend", new RegExp(`^${verb}`));
      await checkFunctions(viewer, report(`--${verb.toLowerCase()}`, "descend", file));
      await viewer.button("Undo");
      await checkFunctions(viewer, report(file));
    }
  });

  await step("the URL holds the state", async () => {
    await choose("Till", /^Focus/);
    await choose("spin", /^Hide/);
    const both = report("--focus", "total", "--hide", "spin", file);
    assert.deepEqual(
      (await viewer.rows()).map(({ values }) => values.calls),
      [40, 1, 1],
    );
    await checkFunctions(viewer, both);
    await page.reload();
    await viewer.settle();
    await checkFunctions(viewer, both);
    await page.goBack();
    await viewer.settle();
    await checkFunctions(viewer, report("--focus", "total", file));
  });

  await step("lines follow the filters", async () => {
    await viewer.go("view=source&fn=spin&filter=focus:descend");
    const number = lineWith("the hot line");
    const { count } = only(
      report("--focus", "descend", file).lines.filter(({ line }) => line === number),
    );
    await eventually("the name is looked up", () => viewer.state("fn").includes("~"));
    assert.equal(only(await viewer.rows(`[data-line="${number}"]`)).values.calls, count);
  });

  await step("callers follow the filters", async () => {
    await viewer.go("view=function&fn=descend&figure=cycles&filter=hide:spin");
    await eventually("the name is looked up", () => viewer.state("fn").includes("~"));
    const callers = await viewer.rows('main [aria-label="Callers"] .neighbour');
    assert.deepEqual(
      callers.map(({ name, values }) => [name, values.calls, values.total]),
      [
        ["clerk", 5, named(report(file), "descend").total_cycles],
        ["shop::descend", 30, 0],
      ],
    );
  });

  await step("a thread as a filter", async () => {
    await viewer.go("view=threads&figure=cycles");
    await viewer.click(main.locator(".row", { hasText: "clerk" }), { clickCount: 2 });
    await viewer.press("2");
    await checkFunctions(viewer, report("--thread", "clerk", file));
    await viewer.press("u");
  });

  await step("the menu jumps to a caller, and the selection is shared", async () => {
    await choose("spin", /Basket/);
    assert.match(await main.locator("h1").innerText(), /add$/);
    await viewer.press("r");
    assert.equal(only(await viewer.rows('main [aria-selected="true"]')).level, 3);
    await viewer.press("6");
    assert.match((await main.locator(".node.selected").textContent()) ?? "", /Basket/);
  });

  await step("themes", async () => {
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    await eventually("the page is dark", async () => (await paper()) !== light);
    await viewer.press("d");
    assert.equal(await paper(), light);
  });
}

async function checkTimeline(viewer: Viewer, file: string): Promise<void> {
  const { main, page } = viewer;
  const all = report("--durations", file);
  const longest = named(all, "::add").durations?.max_ns;

  await step("the slowest call, in the timeline", async () => {
    await viewer.press("o");
    await viewer.click(main.getByRole("link", { name: /^Slowest/ }));
    const call = await viewer.hover(300, 26 + 22 + 2 * 19 + 9);
    assert.deepEqual([call.name, call.values["less probes"]], ["shop::Basket<...>::add", longest]);
  });

  const sweep = async (from: number, to: number) => {
    const { x = 0, y = 0 } = (await main.locator("canvas").boundingBox()) ?? {};
    await page.mouse.move(x + from, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + to, y + 10);
    await page.mouse.up();
    await viewer.settle();
  };

  await step("a range filters the other views", async () => {
    // The slowest call starts a seventh of the way across.
    await sweep(60, 300);
    await viewer.press("2");
    const [from = 0, to = 0] = viewer.state("range").split("-").map(Number);
    const { values } = await viewer.row("Till");
    assert.equal(values.calls, 0);
    assert.ok(Math.abs((values.total ?? 0) / (to - from) - 1) < 0.05);
    assert.ok(((await viewer.row("add")).values.calls ?? 0) >= 1);
    assert.equal((await viewer.rows()).filter(({ name }) => name === "usleep").length, 0);
  });

  await step("the range of the whole run has the profile's calls", async () => {
    await viewer.press("u", "9", "+", "+");
    await eventually("the URL has the window", () => viewer.state("window") !== "");
    await viewer.press("Escape", "v", "2");
    for (const name of ["spin", "descend", "Basket"])
      assert.equal((await viewer.row(name)).values.calls, named(all, name).calls);
  });
}

async function checkManyFunctions(): Promise<void> {
  const file = record("many", "many.c");
  const all = report(file);
  const viewer = await Viewer.open(await serve([file]));
  const nodes = viewer.main.locator(".node");

  await step("a long table comes a page at a time", async () => {
    await viewer.go("view=functions&figure=cycles&sort=%2Bname");
    assert.ok((await viewer.rows()).length < 60);
    await viewer.press("End", "ArrowUp");
    const last = only(await viewer.rows('main [aria-selected="true"]'));
    assert.deepEqual([last.name, last.values.self], ["f549", named(all, "f549").self_cycles]);
  });

  await step("the graph opens on the 20 costliest, and expands and collapses", async () => {
    await viewer.go("view=graph&figure=cycles");
    const costliest = all.functions
      .toSorted((a, b) => (b.self_cycles ?? 0) - (a.self_cycles ?? 0))
      .slice(0, 20);
    const names = new Set(["main", ...costliest.map(({ name }) => name)]);
    assert.deepEqual(new Set(await nodes.locator(".label").allTextContents()), names);
    for (const more of [8, 16]) {
      await viewer.button("Expand callees");
      assert.equal(await nodes.count(), names.size + more);
    }
    await viewer.press("c");
    assert.deepEqual(await nodes.locator(".label").allTextContents(), ["main"]);
  });
}

run(async () => {
  const file = record("shop", "shop.cpp", "--footfall-mode=timeline");
  const viewer = await Viewer.open(await serve([file]));
  await checkViews(viewer, file);
  await checkFilters(viewer, file);
  await checkTimeline(viewer, file);
  await checkManyFunctions();
});
