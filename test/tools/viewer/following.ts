// RUN: %drive
// A running program is followed across its saves, to its end.

import assert from "node:assert/strict";
import { Viewer, build, eventually, run, serve, start, step } from "./Inputs/harness";

run(async () => {
  build("saver", "saver.c");
  const program = start("./saver", []);
  let done = "";
  program.stdout?.on("data", (text: Buffer) => (done += text.toString()));
  const send = async (bytes: string) => {
    done = "";
    program.stdin?.write(bytes);
    await eventually("the program has done that", () => done === "done\n".repeat(bytes.length));
  };
  // Another run in the same directory is no part of it.
  const other = start("./saver", []);
  other.stdin?.end("s1");

  const viewers: Viewer[] = [];
  const open = async (...words: string[]) => {
    const viewer = await Viewer.open(await serve(words));
    await viewer.go("figure=calls");
    viewers.push(viewer);
  };
  const expectCalls = async (calls: number) => {
    for (const viewer of viewers)
      await eventually(`${viewer.url} shows ${calls} calls`, async () =>
        (await viewer.rows('[aria-label="Hottest functions"] .row')).some(
          ({ name, values }) => name === "tick" && values.calls === calls,
        ),
      );
  };

  await step("by its id or its file, before a save or after one", async () => {
    await send("1");
    await open("--pid", String(program.pid));
    await open(`saver.${program.pid}.0.footfall`);
    await send("s");
    await open("--pid", String(program.pid));
    await expectCalls(41);
    for (const { page } of viewers) assert.equal(await page.locator(".live").count(), 1);
  });

  await step("a set that was saved is just that set", async () => {
    const viewer = await Viewer.open(await serve([`saver.${program.pid}.0.footfall`]));
    assert.match(await viewer.main.innerText(), /saved this set/);
    assert.equal(await viewer.page.locator(".live").count(), 0);
  });

  await step("the end", async () => {
    await send("ss11");
    program.stdin?.end();
    for (const { main, page } of viewers) {
      await main.locator(".run", { hasText: "exited with status 0" }).waitFor();
      await page.locator(".live").waitFor({ state: "detached" });
      assert.match(
        await main.locator(".runs").innerText(),
        /^\.\/saver\s+exited with status 0 .*\s.*4 sets$/,
      );
    }
    await expectCalls(123);
  });
});
