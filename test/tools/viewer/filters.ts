// RUN: %drive
// The filters, against those of the command line.

import assert from "node:assert/strict";
import {
  Viewer,
  eventually,
  lineWith,
  named,
  only,
  record,
  report,
  run,
  serve,
  step,
} from "./Inputs/harness";
import { checkFunctions } from "./Inputs/views";

run(async () => {
  const file = record("shop", "shop.cpp");
  const viewer = await Viewer.open(await serve([file]));
  const { main, page } = viewer;

  await step("focus, ignore, hide and undo", async () => {
    await viewer.go("view=functions&figure=cycles");
    for (const verb of ["Focus", "Ignore", "Hide"]) {
      await viewer.choose("descend", new RegExp(`^${verb}`));
      await checkFunctions(viewer, report(`--${verb.toLowerCase()}`, "descend", file));
      await viewer.button("Undo");
      await checkFunctions(viewer, report(file));
    }
  });

  await step("the URL holds the state", async () => {
    await viewer.choose("Till", /^Focus/);
    await viewer.choose("spin", /^Hide/);
    const both = report("--focus", "total", "--hide", "spin", file);
    assert.deepEqual(
      (await viewer.rows()).map(({ values }) => values.calls),
      [40, 1, 1],
    );
    await checkFunctions(viewer, both);
    await page.reload();
    await viewer.settle();
    await checkFunctions(viewer, both);
    await page.goBack();
    await viewer.settle();
    await checkFunctions(viewer, report("--focus", "total", file));
  });

  await step("lines follow the filters", async () => {
    await viewer.go("view=source&fn=spin&filter=focus:descend");
    const number = lineWith("the hot line");
    const { count } = only(
      report("--focus", "descend", file).lines.filter(({ line }) => line === number),
    );
    await eventually("the name is looked up", () => viewer.state("fn").includes("~"));
    assert.equal(only(await viewer.rows(`[data-line="${number}"]`)).values.calls, count);
  });

  await step("callers follow the filters", async () => {
    await viewer.go("view=function&fn=descend&figure=cycles&filter=hide:spin");
    await eventually("the name is looked up", () => viewer.state("fn").includes("~"));
    const callers = await viewer.rows('main [aria-label="Callers"] .neighbour');
    assert.deepEqual(
      callers.map(({ name, values }) => [name, values.calls, values.total]),
      [
        ["clerk", 5, named(report(file), "descend").total_cycles],
        ["shop::descend", 30, 0],
      ],
    );
  });

  await step("a thread as a filter", async () => {
    await viewer.go("view=threads&figure=cycles");
    await viewer.click(main.locator(".row", { hasText: "clerk" }), { clickCount: 2 });
    await viewer.press("2");
    await checkFunctions(viewer, report("--thread", "clerk", file));
    await viewer.press("u");
  });
});
