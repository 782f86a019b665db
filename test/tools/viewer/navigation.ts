// RUN: %drive
// Keys act on what is in sight, Undo follows the history, and a bad link does no harm.

import assert from "node:assert/strict";
import { Viewer, named, only, record, report, run, serve, step } from "./Inputs/harness";
import { checkFunctions } from "./Inputs/views";

const SELECTED = 'main [aria-selected="true"]';

async function checkUndo(viewer: Viewer): Promise<void> {
  const back = async () => {
    await viewer.page.goBack();
    await viewer.settle();
  };
  await step("Undo takes back the last change that Back has left", async () => {
    for (const steps of [1, 2]) {
      await viewer.go("view=functions&figure=cycles");
      await viewer.choose("Till", /^Focus/);
      await viewer.choose("spin", /^Hide/);
      for (let left = steps; left; left--) await back();
      assert.equal((await viewer.chips()).length, 2 - steps);
      await viewer.press("u");
      assert.deepEqual(await viewer.chips(), []);
    }
  });

  await step("it outlasts a link to another view, and a reload", async () => {
    await viewer.choose("Till", /^Focus/);
    await viewer.button("Remove focus Till::total");
    await viewer.click(viewer.page.getByRole("link", { name: "Top-down" }));
    await viewer.page.reload();
    await viewer.settle();
    await viewer.press("u");
    assert.deepEqual(await viewer.chips(), ["focus Till::total"]);
  });
}

async function checkKeys(viewer: Viewer, file: string): Promise<void> {
  const { main, page } = viewer;

  await step("an action is on the row that a search left", async () => {
    for (const view of ["functions", "up", "flame"]) {
      await viewer.go(`view=${view}&figure=cycles`);
      await viewer.press("ArrowDown", "ArrowDown", "ArrowDown");
      await page.keyboard.type("/descend\nf");
      await viewer.settle();
      assert.deepEqual(await viewer.chips(), ["focus shop::descend"]);
      await viewer.go(`view=${view}&figure=cycles&q=nosuch`);
      await viewer.press("f");
      assert.deepEqual(
        [await viewer.chips(), await viewer.alerts()],
        [[], ["No row is selected."]],
      );
    }
  });

  await step("or on a class, a file or a thread", async () => {
    for (const [view, row, key, chip, flags] of [
      ["classes", "Till", "f", /^focus class:shop::Till$/, ["--focus", "total"]],
      ["classes", "Till", "h", /^hide class:shop::Till$/, ["--hide", "total"]],
      ["classes&by=file", "shop.cpp", "f", /^focus file:.*shop.cpp$/, ["--focus", "*@shop.cpp"]],
      ["threads", "clerk", "f", /^thread clerk \d+$/, ["--thread", "clerk"]],
    ] as const) {
      await viewer.go(`view=${view}&figure=cycles`);
      await viewer.click(main.locator(".row", { hasText: row }));
      await viewer.press(key, "2");
      assert.match(only(await viewer.chips()), chip);
      await checkFunctions(viewer, report(...flags, file));
    }
    await viewer.go("view=threads");
    await viewer.press("Home", "h");
    assert.deepEqual(await viewer.chips(), []);
    assert.match(only(await viewer.alerts()), /^Hide does not apply/);
  });

  await step("a click on a button leaves the view its keys", async () => {
    await viewer.go("view=functions");
    for (const click of [
      () => viewer.button("Cycles"),
      () => viewer.click(main.locator("[data-sort=calls]")),
      () => viewer.button("Dark or light"),
    ]) {
      await viewer.press("Home");
      await click();
      await viewer.press("Home", "ArrowDown");
      assert.equal(only(await viewer.rows(SELECTED)).name, (await viewer.rows())[1]?.name);
      await click();
      await viewer.press("End");
      assert.equal(only(await viewer.rows(SELECTED)).name, (await viewer.rows()).at(-1)?.name);
    }
    await viewer.go("view=source&fn=spin");
    await viewer.button("Cycles");
    await viewer.press("n");
    assert.notEqual(viewer.state("line"), "");
  });
}

async function checkLinks(viewer: Viewer): Promise<void> {
  await step("what is wrong in a link gets one notice", async () => {
    for (const [part, problem] of [
      ["fn=nosuch", /no function matches 'nosuch'/],
      ["fn=pthread_*", /matches \d functions/],
      ["fn=old~0123456789", /not in the profile/],
      ["filter=focus:nosuch", /nosuch/],
      ["filter=thread:old~0123456789", /not in the profile/],
      ["range=5-9", /no timeline/],
    ] as const) {
      await viewer.go(`view=functions&filter=hide:spin&${part}`);
      assert.match(only(await viewer.alerts()), problem);
      assert.deepEqual(await viewer.chips(), ["hide spin"]);
      assert.equal((await viewer.row("Basket")).values.calls, 40);
      await viewer.press("7");
      assert.deepEqual(await viewer.alerts(), []);
    }
  });
}

async function checkGivenFilters(file: string): Promise<void> {
  await step("the command line's filters are chips too", async () => {
    const viewer = await Viewer.open(
      await serve(["--focus", "total", "--hide", "spin", "--filter", "shop", file]),
    );
    assert.deepEqual(await viewer.chips(), ["focus total", "hide spin", "filter shop"]);
    await viewer.go("view=function&fn=descend");
    assert.match(await viewer.main.innerText(), /filtered out/);
    await viewer.go("view=functions&figure=cycles");
    await viewer.button("Remove focus total");
    assert.deepEqual(await viewer.chips(), ["hide spin", "filter shop"]);
    assert.equal((await viewer.row("descend")).values.calls, named(report(file), "descend").calls);
    await viewer.press("u");
    assert.equal((await viewer.chips()).length, 3);
  });
}

run(async () => {
  const file = record("shop", "shop.cpp");
  const viewer = await Viewer.open(await serve([file]));
  await checkUndo(viewer);
  await checkKeys(viewer, file);
  await checkLinks(viewer);
  await checkGivenFilters(file);
});
