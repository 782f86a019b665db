// RUN: %drive
// A program that is still running, an imported file, and other languages.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { Viewer, build, eventually, firstLine, run, serve, start, step } from "./Inputs/harness";

run(async () => {
  await step("a running program", async () => {
    build("ticker", "ticker.c");
    const program = start("./ticker", []);
    program.stdin?.write("1");
    await firstLine(program);
    const viewer = await Viewer.open(await serve(["--pid", String(program.pid)]));
    const text = () => viewer.main.innerText();
    assert.match(await text(), /is still running/);
    await viewer.go("view=functions&figure=calls");
    assert.equal((await viewer.row("tick")).values.calls, 1);
    program.stdin?.write("234");
    await eventually("the page follows", async () => (await viewer.row("tick")).values.calls === 4);
    await viewer.press("1");
    program.stdin?.end();
    await eventually("the page sees the end", async () =>
      (await text()).includes("exited with status 0"),
    );
    assert.equal(await viewer.page.locator(".live").count(), 0);
  });

  await step("the newest run, in the user's browser", async () => {
    writeFileSync("browser", '#!/bin/sh\necho "$1" >opening && mv opening opened\n');
    chmodSync("browser", 0o755);
    const url = await firstLine(
      start("footfall", ["view", "--until-eof"], { env: { ...process.env, BROWSER: "./browser" } }),
    );
    await eventually("the browser starts", () => existsSync("opened"));
    const redirect = await fetch(readFileSync("opened", "utf8").trim(), { redirect: "manual" });
    assert.equal(redirect.headers.get("location"), url);
    assert.match(await (await Viewer.open(url)).main.innerText(), /\.\/ticker/);
  });

  await step("Ada and Fortran", async () => {
    writeFileSync("greet.adb", "procedure Greet is\nbegin\n   null; -- nothing\nend Greet;\n");
    writeFileSync(
      "solve.f90",
      "subroutine solve\nimplicit none\ncontinue ! nothing\nend subroutine\n",
    );
    // Only the files' names matter here, and C can claim any.
    writeFileSync(
      "both.c",
      '#line 1 "greet.adb"\nvoid greet(void) {}\n#line 1 "solve.f90"\nvoid solve(void) {}\nint main(void) { greet(); solve(); }\n',
    );
    build("both", "both.c", "-O0");
    execFileSync("./both", { env: { FOOTFALL_OPTIONS: "output=both.footfall" } });
    const viewer = await Viewer.open(await serve(["both.footfall"]));
    for (const [name, keyword, comment] of [
      ["greet", "procedure", "-- nothing"],
      ["solve", "subroutine", "! nothing"],
    ] as const) {
      await viewer.go(`view=source&fn=${name}`);
      await viewer.main.locator(".keyword", { hasText: keyword }).first().waitFor();
      assert.equal(await viewer.main.locator(".comment").innerText(), comment);
    }
  });

  await step("an imported file, which lacks most figures", async () => {
    writeFileSync("stacks.folded", "main;parse;read 30\nmain;parse 12\nmain;draw 8\n");
    const viewer = await Viewer.open(await serve(["stacks.folded"]));
    assert.deepEqual(await viewer.page.locator('[aria-label="Figure"] button').allInnerTexts(), [
      "Samples",
    ]);
    await viewer.press("2");
    assert.deepEqual((await viewer.row("parse")).values, { self: 12, total: 42 });
    for (const key of ["3", "4", "5", "6", "7", "C", "T"]) {
      await viewer.press(key);
      assert.equal(await viewer.page.getByRole("alert").count(), 0);
    }
  });

  await step("a call graph, whose trees are estimates", async () => {
    writeFileSync(
      "calls.out",
      "events: Ir\nfn=main\n1 5\ncfn=draw\ncalls=2 1\n1 8\nfn=draw\n1 8\n",
    );
    const viewer = await Viewer.open(await serve(["calls.out"]));
    assert.match(await viewer.main.innerText(), /The trees and the flame graph are estimated/);
  });

  await step("standard input, which Node makes a socket", async () => {
    const server = start("timeout", ["600", "footfall", "view", "--no-open", "-"]);
    server.stdin?.end(readFileSync("stacks.folded"));
    const viewer = await Viewer.open(await firstLine(server));
    await viewer.press("2");
    assert.deepEqual((await viewer.row("parse")).values, { self: 12, total: 42 });
  });
});
