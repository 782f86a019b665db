// RUN: %drive %S/../import/Inputs/samples
// Other tools' files: the page shows what they have, and invents nothing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { Viewer, exportPage, footfall, only, run, serve, step } from "./Inputs/harness";

const CYCLE = `${process.argv[2]}/gprof/cycle.txt`;

function sharesIn(text: string): number[] {
  return [...text.matchAll(/([\d.]+)%/g)].map(([, share]) => Number(share));
}

async function checkGprof(): Promise<void> {
  await step("a flat profile has no totals and no callers", async () => {
    writeFileSync("flat.txt", readFileSync(CYCLE, "utf8").replace(/\s*Call graph[^]*/, "\n"));
    for (const url of [
      await serve(["flat.txt"]),
      await serve(["--base", "flat.txt", "flat.txt"]),
      exportPage("flat.html", "flat.txt"),
    ]) {
      const viewer = await Viewer.open(url);
      assert.equal(
        await viewer.main.locator('[data-figure="time"]').getAttribute("data-value"),
        "180000000",
      );
      for (const key of ["1", "2", "7", "C", "T"]) {
        await viewer.press(key);
        assert.ok(await viewer.main.locator('[data-column="self"][data-value]').count(), key);
        assert.equal(
          await viewer.page.locator('[data-column$="total"], [data-column="each"]').count(),
          0,
          key,
        );
        assert.doesNotMatch(
          await viewer.page.locator("body").innerText(),
          /Callers|Hot path|start of a thread/,
        );
      }
      for (const key of ["3", "4", "5", "6"]) {
        await viewer.press(key);
        assert.match(only(await viewer.alerts()), /does not say who called whom/);
      }
    }
  });

  await step("no caller of a cycle's member has more than all of it", async () => {
    const viewer = await Viewer.open(await serve([CYCLE]));
    for (const [name, share] of [
      ["even", 100],
      ["odd", 66.7],
    ] as const) {
      await viewer.go(`view=function&fn=${name}`);
      const page = await viewer.main.innerText();
      await viewer.press("m");
      for (const text of [
        page,
        await viewer.page.getByRole("menu").innerText(),
        footfall("function", name, CYCLE),
      ]) {
        assert.match(text, /main/);
        assert.equal(Math.max(...sharesIn(text)), share, text);
      }
      await viewer.press("Escape");
    }
  });

  await step("a gmon.out's lines do not pass their own time off as a total", async () => {
    execFileSync("gcc", ["-O1", "-g", "-pg", "busy.c", "-o", "busy"]);
    execFileSync("./busy");
    const viewer = await Viewer.open(await serve(["--executable", "busy", "gmon.out"]));
    await viewer.go("view=source&fn=main");
    const rows = await viewer.rows("main .line");
    assert.ok(rows.some(({ values }) => values.self));
    assert.deepEqual(
      rows.filter(({ values }) => "total" in values),
      [],
    );
    assert.doesNotMatch(await viewer.main.locator(".heading").innerText(), /Total/);
  });
}

async function checkCallgrind(): Promise<void> {
  writeFileSync("a.c", "int main() {\n  draw();\n}\n");
  writeFileSync(
    "calls.out",
    "events: Ir Dr\nfl=a.c\nfn=(below main)\n0 2 1\ncfn=main\ncalls=1 0\n0 13 7000\nfn=main\n0 13 7000\n",
  );
  const viewer = await Viewer.open(await serve(["calls.out"]));

  await step("(below main) has its name", async () => {
    await viewer.go("view=functions");
    assert.deepEqual(
      (await viewer.rows()).map(({ name }) => name),
      ["main", "(below main)"],
    );
    await viewer.press("6");
    assert.deepEqual((await viewer.main.locator(".node .label").allTextContents()).sort(), [
      "(below main)",
      "main",
    ]);
    assert.match(footfall("report", "calls.out"), /\(below main\)/);
  });

  await step("every event is a figure", async () => {
    await viewer.press("2");
    await viewer.button("Dr");
    const { values, text } = await viewer.row("below");
    assert.deepEqual([values.self, values.total], [1, 7001]);
    assert.match(text, /7,001/);
  });

  await step("a file without lines is the reason that there are none", async () => {
    await viewer.go("view=source&fn=main");
    for (const text of [await viewer.main.innerText(), footfall("annotate", "a.c", "calls.out")]) {
      assert.match(text, /The imported file has no figures for these lines/);
      assert.doesNotMatch(text, /granularity/);
    }
  });
}

async function checkUnits(): Promise<void> {
  await step("values are shown in their units", async () => {
    // A pprof profile with one sample in "grow", as protocol buffers.
    const field = (number: number, ...bytes: number[]) => [
      (number << 3) | 2,
      bytes.length,
      ...bytes,
    ];
    const strings = ["", "space", "bytes", "delay", "nanoseconds", "energy", "joules", "grow"];
    const million = [0xc0, 0x84, 0x3d];
    const bytes = [
      ...[1, 3, 5].map((name) => field(1, 8, name, 16, name + 1)),
      field(2, 8, 1, ...field(2, ...million, ...million, ...million)),
      field(4, 8, 1, ...field(4, 8, 1)),
      field(5, 8, 1, 16, 7),
      ...strings.map((text) => field(6, ...Buffer.from(text))),
    ];
    writeFileSync("heap.pb", Buffer.from(bytes.flat()));
    const viewer = await Viewer.open(await serve(["heap.pb"]));
    for (const [figure, text, exact] of [
      ["space", "1.00 MB", "1,000,000 bytes"],
      ["delay", "1.00 ms", "1,000,000 ns"],
      ["energy", "1,000,000", "1,000,000 joules"],
    ]) {
      await viewer.go(`view=functions&figure=${figure}`);
      const cell = viewer.main.locator('[data-column="self"]');
      assert.deepEqual([await cell.innerText(), await cell.getAttribute("title")], [text, exact]);
    }
  });
}

run(async () => {
  await checkGprof();
  await checkCallgrind();
  await checkUnits();
});
