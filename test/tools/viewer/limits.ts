// RUN: %drive %S/../timeline/Inputs
// The page says what a flight recorder, a memory budget or an exported file has left out.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { Viewer, build, exportPage, only, report, rerun, run, serve, step } from "./Inputs/harness";
import { PageReader, TALL_WINDOW } from "./Inputs/reading";
import { callsIn } from "./Inputs/views";

async function checkRecorder(): Promise<void> {
  build("recorder", `${process.argv[2]}/recorder.c`, "--footfall-mode=timeline");
  const viewer = await Viewer.open(await serve([rerun("recorder", "recorder", "keep-last=4K")]));

  await step("a flight recorder's events are inside their callers", async () => {
    assert.match(await viewer.main.innerText(), /A flight recorder kept only the newest events/);
    await viewer.press("9");
    for (const [depth, name] of ["main", "serve"].entries()) {
      const call = await viewer.hover(400, 26 + 22 + depth * 19 + 9);
      assert.equal(call.name, name);
      assert.match(call.text, /began earlier\s+unfinished/);
    }
  });

  await step("a range that was overwritten says so", async () => {
    await viewer.go("view=functions&range=0-1000");
    assert.match(only(await viewer.alerts()), /has overwritten the events in this range/);
    await viewer.go("view=down&figure=calls&range=0-900000000000");
    assert.match(
      await viewer.page.getByRole("note").innerText(),
      /overwritten the events in a part/,
    );
    assert.deepEqual(
      (await viewer.rows()).slice(0, 3).map(({ name, level }) => [name, level]),
      [
        ["main", 1],
        ["serve", 2],
        ["handle", 3],
      ],
    );
  });
}

async function checkBudget(): Promise<void> {
  await step("coarse rows are apart, and marked", async () => {
    build("paths", "paths.c");
    const file = rerun("paths", "paths", "memory-budget=1M");
    const all = report("--view", "tree", file);
    assert.ok(all.tree.some(({ coarse }) => coarse));
    const viewer = await Viewer.open(await serve([file]));
    const { page } = viewer;
    await page.setViewportSize({ ...TALL_WINDOW, height: 300 + 22 * all.tree.length });
    const rows = await new PageReader(
      (job, request) => page.evaluate(job, request),
      "figure=cycles",
    ).read("down");
    assert.deepEqual(
      rows
        .map(({ name, text, values }) => [
          name,
          text.includes("coarse"),
          callsIn(values),
          values.total,
        ])
        .sort(),
      all.tree
        .map((node) => [
          all.functions[node.function]?.name,
          node.coarse,
          node.calls,
          node.total_cycles,
        ])
        .sort(),
    );
    await viewer.click(viewer.main.locator(".row", { hasText: "coarse" }).first());
    assert.equal(
      viewer.state("fn").split("~")[0],
      rows.find(({ text }) => text.includes("coarse"))?.name,
    );
  });
}

async function checkExport(): Promise<void> {
  await step("a search does not count the functions that a file lacks", async () => {
    const stacks = Array.from({ length: 3010 }, (_, at) => `f${at}x ${at + 1}\n`);
    writeFileSync("wide.folded", stacks.join(""));
    const viewer = await Viewer.open(exportPage("wide.html", "wide.folded"));
    for (const [text, count] of [
      ["f3x", 0],
      ["f3000x", 1],
    ] as const) {
      await viewer.go(`view=functions&q=${text}`);
      assert.equal((await viewer.rows()).length, count);
      assert.match(
        await viewer.main.locator(".controls").innerText(),
        new RegExp(`^${count} functions?\\s+This file lacks 10 more`),
      );
    }
    await viewer.go("figure=cycles");
    assert.match(
      await viewer.page.locator("header .notice").innerText(),
      /^The page shows samples, since .*'cycles'/,
    );
  });

  await step("a file keeps the first metrics, and the one that was asked for", async () => {
    const events = Array.from({ length: 40 }, (_, at) => `E${at}`);
    writeFileSync("many.out", `events: ${events.join(" ")}\nfn=main\n1${" 7".repeat(40)}\n`);
    const viewer = await Viewer.open(exportPage("many.html", "--metric", "E39", "many.out"));
    assert.match(await viewer.main.innerText(), /only some of the profile's metrics/);
    await viewer.go("view=functions&figure=E20");
    assert.equal(only(await viewer.rows()).name, "main");
    await viewer.go("view=functions&figure=E38");
    assert.match(
      await viewer.page.locator("header .notice").innerText(),
      /^The page shows E39, since this file has no 'E38'/,
    );
  });
}

run(async () => {
  await checkRecorder();
  await checkBudget();
  await checkExport();
});
