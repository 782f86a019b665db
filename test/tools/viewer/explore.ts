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
import { checkViews } from "./Inputs/views";

async function checkSharing(viewer: Viewer): Promise<void> {
  const { main, page } = viewer;

  await step("the menu jumps to a caller, and the selection is shared", async () => {
    await viewer.go("view=functions&figure=cycles");
    await viewer.choose("spin", /Basket/);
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
    const call = await viewer.hover(240, 26 + 22 + 2 * 19 + 9);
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
    // The slowest call takes two sevenths of the window. It starts a seventh of the way across,
    // or sooner if the run does.
    const start = Number(viewer.state("call").split("-")[1]);
    await sweep(200, 260);
    await viewer.press("2");
    const [from = 0, to = 0] = viewer.state("range").split("-").map(Number);
    const { values } = await viewer.row("Till");
    assert.equal(values.calls, 0);
    assert.ok(Math.abs((values.total ?? 0) / (to - from) - 1) < 0.05);
    assert.equal((await viewer.row("add")).values.calls, 0);
    assert.equal((await viewer.rows()).filter(({ name }) => name === "usleep").length, 0);

    const other = await Viewer.open(viewer.url);
    await other.go(`view=functions&range=${start}-${to}`);
    assert.equal((await other.row("add")).values.calls, 1);
    await other.page.close();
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
  await checkSharing(viewer);
  await checkTimeline(viewer, file);
  await checkManyFunctions();
});
