// RUN: %drive
// Two versions of a program, whose lines have also moved.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import {
  Viewer,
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

interface Diff {
  functions: { name: string; total: { delta: number; error: number } }[];
}

async function checkMatching(): Promise<void> {
  const before = record("copies", "copies.c", "--footfall-mode=timeline");
  const again = rerun("copies", "again");

  await step("a compiler's copy of a function is that function", async () => {
    const files = [[], ["-DREVISED"]].map((flags, at) => {
      execFileSync("gcc", ["-O1", "-g", ...flags, "copies.c", "-o", "plain"]);
      const env = {
        ...process.env,
        FOOTFALL_OPTIONS: `output=gcc${at}.footfall`,
        XDG_CACHE_HOME: process.cwd(),
      };
      execFileSync("footfall", ["run", "--quiet", "--granularity", "block", "--", "./plain"], {
        env,
      });
      return `gcc${at}.footfall`;
    });
    assert.equal(
      report(files[1] ?? "").functions.filter(({ name }) => name.startsWith("work")).length,
      2,
    );
    const viewer = await Viewer.open(await serve(["--base", ...files]));
    await viewer.go("view=functions&figure=cycles");
    assert.equal((await viewer.rows())[0]?.name, "real");
    const { values } = await viewer.row("work");
    assert.ok(values.self);
    assert.deepEqual([values["old-self"], values["old-calls"], values.calls], [values.self, 2, 2]);
  });

  const viewer = await Viewer.open(await serve(["--base", before, again]));

  await step("each call site is compared with itself", async () => {
    await viewer.go("view=function&fn=leaf&figure=cycles");
    const sites = await viewer.rows("main .row.site");
    assert.equal(new Set(sites.map(({ values }) => values.total)).size, 2);
    for (const { values } of sites)
      assert.deepEqual([values["old-total"], values["old-calls"]], [values.total, 1]);
    assert.equal(await viewer.main.locator(".list:not(.figures) :is(.worse, .better)").count(), 0);
  });

  await step("a range is compared with nothing", async () => {
    await viewer.press("9", "v", "2");
    assert.deepEqual(Object.keys((await viewer.row("leaf")).values), [
      "self",
      "total",
      "calls",
      "each",
    ]);
    assert.doesNotMatch(await viewer.main.innerText(), /gone/);
    await viewer.press("1");
    assert.match(await viewer.main.innerText(), /nothing is compared while one is set/);
  });
}

run(async () => {
  await checkMatching();
  const oldFile = record("old", "shop.cpp");
  const oldLine = lineWith("from add");
  writeFileSync("shop.cpp", `\n\n\n${readFileSync("shop.cpp", "utf8")}`);
  const newFile = record("new", "shop.cpp", "-DREVISED");
  const [before, after] = [report(oldFile), report(newFile)];
  const diff = JSON.parse(footfall("diff", "--json", "--metric", "time", oldFile, newFile)) as Diff;
  footfall("export", "--format", "html", "-o", "both.html", "--base", oldFile, newFile);

  for (const url of [await serve(["--base", oldFile, newFile]), pathToFileURL("both.html").href]) {
    const viewer = await Viewer.open(url);

    await step("tables", async () => {
      await viewer.go("view=functions&figure=cycles");
      for (const name of ["spin", "Basket", "descend"]) {
        const { values } = await viewer.row(name);
        const [old, now] = [named(before, name), named(after, name)];
        assert.deepEqual(
          [values.total, values["old-total"], values.calls, values["old-calls"]],
          [now.total_cycles, old.total_cycles, now.calls, old.calls],
        );
      }
      assert.equal((await viewer.rows())[0]?.name, "shop::spin");
      assert.match((await viewer.row("Basket")).text, /60\s+\+20\s/);
      await viewer.button("Ratio");
      assert.match((await viewer.row("Basket")).text, /60\s+×1\.50\s/);
      assert.match((await viewer.row("audit")).text, /gone/);
      assert.match((await viewer.row("discount")).text, /new/);
      await viewer.button("Absolute");
      assert.match((await viewer.row("Basket")).text, /60\s+40\s/);
      await viewer.press("3");
      assert.equal(
        (await viewer.row("Till")).values["old-total"],
        named(before, "Till").total_cycles,
      );
    });

    await step("changes within the sampling error", async () => {
      await viewer.go("view=functions&figure=time");
      for (const name of ["main", "Till", "clerk", "discount", "audit"]) {
        const { delta, error } = only(diff.functions.filter((f) => f.name.includes(name))).total;
        const row = viewer.main.locator(".row", { hasText: name });
        const cell = row.locator('[data-column="old-total"]');
        assert.ok(error > 0);
        assert.equal(Number(await cell.getAttribute("data-noise")), error, name);
        assert.equal(
          (await cell.innerText()).startsWith("~"),
          delta !== 0 && Math.abs(delta) <= error,
          name,
        );
      }
      await viewer.go("view=functions&figure=cycles");
      assert.doesNotMatch(await viewer.main.innerText(), /~/);
    });

    await step("flame graph", async () => {
      await viewer.go("view=flame&figure=cycles");
      const { values } = await viewer.hover(20, 2 * 19 + 9);
      const [old, now] = [
        named(before, "Till").total_cycles ?? 0,
        named(after, "Till").total_cycles ?? 0,
      ];
      assert.deepEqual([values.total, values.old, values.change], [now, old, now - old]);
    });

    await step("source", async () => {
      await viewer.press("ArrowDown", "ArrowDown", "ArrowDown", "s");
      const { values } = only(await viewer.rows(`[data-line="${oldLine + 3}"]`));
      const [old, now] = [
        only(before.lines.filter(({ line }) => line === oldLine)),
        only(after.lines.filter(({ line }) => line === oldLine + 3)),
      ];
      assert.deepEqual(
        [values.calls, values["old-calls"], values.self, values["old-self"]],
        [now.count, old.count, now.cycles, old.cycles],
      );
    });
  }
});
