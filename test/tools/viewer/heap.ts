// RUN: %drive
// The overview plots the live heap and its holders, and marks the peak. `top` has it live.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import {
  Viewer,
  eventually,
  exportPage,
  footfall,
  record,
  run,
  serve,
  start,
  step,
} from "./Inputs/harness";

run(async () => {
  const file = record("hoard", "hoard.c", "--footfall-heap");
  const check = async ({ main }: Viewer) => {
    const heap = main.locator('[aria-label="Heap"]');
    assert.match((await heap.locator("svg text").textContent()) ?? "", /^peak: 3\.00 MB after/);
    assert.match(await heap.locator(".key").innerText(), /hoard\s+leak\s+others/);
    const height = async (shade: string) =>
      (await heap.locator(`polygon.${shade}`).boundingBox())?.height ?? 0;
    assert.ok((await height("holder-0")) > 100);
    assert.equal(await height("holder-0"), await height("holder-others"));
    const rows = await heap.locator("tr").allInnerTexts();
    assert.match(rows[1] ?? "", /^3\.00 MB\s+3\s+1\s+3\.00 MB.*hoard\s+hoard\.c:8/s);
    assert.match(rows[2] ?? "", /^\s*500 kB\s+1\s+500 kB.*leak\s+hoard\.c:9/s);
  };

  await step("served, with a way to the callers", async () => {
    const viewer = await Viewer.open(await serve([file]));
    await check(viewer);
    await viewer.click(viewer.main.locator(".heap th").getByText("leaked"));
    assert.equal(viewer.state("figure"), "leaked");
  });

  await step("exported", async () => check(await Viewer.open(exportPage("hoard.html", file))));

  await step("top shows what is live now", async () => {
    const program = start("./hoard", ["wait"]);
    await eventually("it has a profile", () =>
      Promise.resolve(readdirSync(".").some((name) => name.includes(`.${program.pid}.`))),
    );
    const top = () => footfall("top", "--count", "1", "--metric", "leaked", String(program.pid));
    await eventually("it has all three", () =>
      Promise.resolve(/3\.00 MB in 3\s+blocks\s+live\s+now.*100\.0% +3\.00 MB.*hoard/s.test(top())),
    );
    program.stdin?.end();
  });
});
