// RUN: %drive
// Which function a line is of, which lines are hot, and why some have no figures.

import assert from "node:assert/strict";
import {
  Viewer,
  build,
  footfall,
  lineWith,
  named,
  only,
  record,
  report,
  rerun,
  run,
  serve,
  step,
} from "./Inputs/harness";

const at = (text: string) => lineWith(text, "locks.cpp");

async function cursorOf(viewer: Viewer): Promise<number> {
  return Number(await viewer.main.locator('[aria-selected="true"]').getAttribute("data-line"));
}

async function heatOf(viewer: Viewer, text: string): Promise<number> {
  const style = await viewer.main.locator(`[data-line="${at(text)}"]`).getAttribute("style");
  return Number(/\d+/.exec(style ?? "")?.[0]);
}

async function open(file: string): Promise<Viewer> {
  const viewer = await Viewer.open(await serve([file]));
  await viewer.page.setViewportSize({ width: 1300, height: 1200 });
  return viewer;
}

run(async () => {
  const block = record("locks", "locks.cpp", "--footfall-mode=timeline");
  const viewer = await open(block);

  await step("a line selects the function whose code it became", async () => {
    for (const [text, name] of [
      ["// inlined", /^lookup$/],
      ["// in the lambda", /^main::.*(__invoke|operator)/],
      ["// shared with a lambda", /^once</],
      ["// after the lambda", /^main$/],
    ] as const) {
      await viewer.go("view=source&fn=main");
      await viewer.click(viewer.main.locator(`[data-line="${at(text)}"] .cell.number`));
      assert.match((await viewer.page.locator(".inspector h1").textContent()) ?? "", name);
    }
  });

  await step("n starts with the selected function's own lines", async () => {
    await viewer.go("view=source&fn=lookup&figure=cycles");
    await viewer.press("n");
    const [hottest] = report(block)
      .lines.filter(({ line }) => line < at("void churn"))
      .sort((a, b) => b.cycles - a.cycles);
    assert.equal(await cursorOf(viewer), hottest?.line);
    const seen = new Set<number>();
    for (let left = 12; left && !seen.has(at("// the file's hottest")); left--) {
      await viewer.press("n");
      seen.add(await cursorOf(viewer));
    }
    assert.ok(seen.has(at("// the file's hottest")));
    await viewer.press("N", "N");
    assert.ok(seen.has(await cursorOf(viewer)));
  });

  await step("heat and n follow the figure", async () => {
    await viewer.go("view=source&fn=rebuild&figure=cycles");
    const busy = await heatOf(viewer, "// the file's hottest");
    assert.ok(busy > 0 && busy < (await heatOf(viewer, "// waits")));
    await viewer.button("Waiting");
    assert.equal(await heatOf(viewer, "// the file's hottest"), 0);
    assert.ok((await heatOf(viewer, "// waits")) > 0);
    await viewer.press("n");
    assert.equal(await cursorOf(viewer), at("// waits"));
  });

  await step("a range or a filter is named as the reason for missing lines", async () => {
    await viewer.go("view=source&fn=lookup&range=0-900000000000");
    assert.match(
      await viewer.main.locator(".bar").innerText(),
      /A range of time has no figures for lines/,
    );
    const words = ["--inlined", "--hide", "rebuild", block];
    const other = await Viewer.open(await serve(words));
    await other.go("view=source&fn=churn");
    for (const text of [await other.main.innerText(), footfall("annotate", "churn", ...words)]) {
      assert.match(text, /With --inlined and a filter on stacks/);
      assert.doesNotMatch(text, /granularity=block/);
    }
  });

  build("locks", "locks.cpp", "--footfall-granularity=function");
  const plain = rerun("locks", "plain");

  await step("at function granularity, a first line has its function's figures", async () => {
    const other = await open(plain);
    await other.go("view=source&fn=main&figure=time");
    for (const name of ["lookup", "rebuild", "churn"]) {
      const { calls, total_ns } = named(report(plain), name);
      const { values } = only(await other.rows(`[data-line="${at(`void ${name}`)}"]`));
      assert.deepEqual([values.calls, values.total], [calls, total_ns]);
    }
    assert.match(await other.main.locator(".bar").innerText(), /--footfall-granularity=block/);

    await other.go("view=functions&figure=cycles");
    assert.match(
      await other.page.getByRole("note").innerText(),
      /^The page shows (time|active), since .*no 'cycles'.*--footfall-granularity=block/,
    );
  });

  await step("one run's cycles are not spread over two runs' calls", async () => {
    const other = await open(block);
    await other.go("view=functions&figure=cycles");
    const { each } = (await other.row("lookup")).values;
    assert.ok(each);
    const sum = await Viewer.open(await serve([block, plain]));
    await sum.go("view=functions&figure=cycles");
    assert.deepEqual((await sum.row("lookup")).values, { calls: 18 });
    const half = Math.floor(each / 2).toLocaleString("en-US");
    const text = footfall("function", "lookup", "--metric", "cycles", block, plain);
    assert.ok(!text.includes(half), text);
    assert.equal(named(report(block, plain), "lookup").total_cycles, null);
  });
});
