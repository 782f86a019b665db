// RUN: %drive
// The overview of a server leads with its work, and shows its locks and its pool.

import assert from "node:assert/strict";
import { Viewer, eventually, exportPage, record, run, serve, start, step } from "./Inputs/harness";

run(async () => {
  const file = record("pool", "pool.c");
  const check = async ({ main }: Viewer) => {
    assert.equal(await main.locator(".tile[aria-current]").getAttribute("data-figure"), "active");
    assert.match(await main.innerText(), /Idleness is .* left out below: .* usleep from worker/);
    const locks = main.locator('[aria-label="Locks"]');
    assert.match(await locks.locator("summary").first().innerText(), /ms\s+mutex table$/);
    assert.match(await locks.locator(".waiter").first().innerText(), /worker.*pthread_mutex_lock/s);
    assert.match(await locks.locator(".holder").first().innerText(), /main.*rebuild.*usleep/s);
    const threads = main.locator('[aria-label="Parallelism"]');
    assert.match(await threads.locator(".pool").first().innerText(), /3 × <b>pool\s+worker/);
    assert.ok((await threads.locator(".periods > div").count()) > 10);
  };

  await step("served, with a way to the holders", async () => {
    const viewer = await Viewer.open(await serve([file]));
    await check(viewer);
    await viewer.click(viewer.main.getByText("the holders in the tree"));
    assert.equal(viewer.state("figure"), "lock-blame");
  });

  await step("exported", async () => check(await Viewer.open(exportPage("pool.html", file))));

  await step("a forked worker is followed, in sum and by its last interval", async () => {
    const program = start("./pool", []);
    const open = async (...words: string[]) => {
      const viewer = await Viewer.open(await serve(["--pid", String(program.pid), ...words]));
      await viewer.go("figure=calls");
      return async () =>
        (await viewer.rows('[aria-label="Hottest functions"] .row')).map(({ name }) => name);
    };
    const requests = setInterval(() => program.stdin?.write("x"), 20).unref();
    const [inSum, inLast] = [await open(), await open("--last")];
    await eventually("the sum has both", async () => {
      const names = await inSum();
      return names.includes("serve") && names.includes("pthread_create");
    });
    await eventually("the interval has only the worker's", async () => {
      const names = await inLast();
      return names.includes("serve") && !names.includes("pthread_create");
    });
    clearInterval(requests);
    program.stdin?.end();
  });
});
