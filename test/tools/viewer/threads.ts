// RUN: %drive
// One thread among several of one name.

import assert from "node:assert/strict";
import { Viewer, exportPage, only, record, report, run, serve, step } from "./Inputs/harness";

run(async () => {
  const file = record("locks", "locks.cpp", "--footfall-mode=timeline");
  const { threads } = report(file);
  assert.deepEqual(
    threads.map(({ name }) => name),
    Array(4).fill("locks"),
  );
  const callsIn = (tid: number) =>
    report("--thread", String(tid), file).functions.find(({ name }) => name === "lookup(int)");
  const { tid } = only(threads.filter((thread) => callsIn(thread.tid)?.calls === 3));

  const pick = async (viewer: Viewer) => {
    await viewer.go(`view=threads&q=${tid}`);
    assert.equal(await viewer.main.locator(".controls .count").innerText(), "1 thread");
    await viewer.click(viewer.main.locator("[role=treeitem]"), { clickCount: 2 });
  };
  const viewer = await Viewer.open(await serve([file]));

  await step("its id finds it, and is in its chip", async () => {
    await pick(viewer);
    assert.deepEqual(await viewer.chips(), [`thread locks ${tid}`]);
  });

  await step("durations and the slowest calls are that thread's", async () => {
    await viewer.go(`view=function&fn=lookup&filter=${encodeURIComponent(viewer.state("filter"))}`);
    const links = viewer.main.locator(".slow > a");
    await links.first().waitFor();
    assert.equal(await links.count(), 3);
    assert.equal(
      Number(await viewer.main.locator("[data-statistic=max]").getAttribute("data-value")),
      callsIn(tid)?.durations?.max_ns,
    );
    await viewer.click(links.first());
    assert.match(viewer.state("call"), /^0-/);
  });

  await step("an exported page cannot filter, and keeps its table", async () => {
    const offline = await Viewer.open(exportPage("locks.html", file));
    await pick(offline);
    assert.match(only(await offline.alerts()), /^Filtering needs the server/);
    assert.equal((await offline.rows()).length, 1);
    await offline.press("2");
    assert.deepEqual(await offline.alerts(), []);
  });
});
