// RUN: %drive
// Every view has the terminal's figures, in every metric and under filters.

import assert from "node:assert/strict";
import { ROWS, checkAgreement, recordDepot } from "./Inputs/agreement";
import { Viewer, exportPage, run, serve, step } from "./Inputs/harness";
import { TALL_WINDOW } from "./Inputs/reading";

const FIGURES = ["time", "running", "waiting", "cycles", "calls", ROWS];

async function check(
  url: string,
  figures: string[],
  filters?: string,
  flags?: RegExp,
): Promise<void> {
  const { page } = await Viewer.open(url);
  await page.setViewportSize(TALL_WINDOW);
  for (const figure of figures)
    await checkAgreement((job, request) => page.evaluate(job, request), figure, filters, flags);
  await page.close();
}

run(async () => {
  const [old, now] = recordDepot();
  const one = await serve([now]);
  const both = await serve(["--base", old, now]);

  await step("one profile", () => check(one, FIGURES));
  await step("the page's filters, on top of the command line's", async () =>
    check(
      await serve(["--ignore", "porter", now]),
      FIGURES,
      "filter=focus:restock&filter=focus:class:Shelf&filter=hide:spin",
      /--focus restock --narrow class:Shelf --ignore porter --hide spin/,
    ),
  );
  await step("a range", () =>
    check(one, ["time", "calls"], "range=0-900000000000", /--from .* --to /),
  );
  await step("a comparison", () => check(both, FIGURES, "", /^footfall diff/));
  await step("a comparison under filters", () =>
    check(
      both,
      ["cycles", ROWS],
      "filter=focus:restock&filter=hide:spin",
      /diff .*--focus restock --hide spin/,
    ),
  );
  await step("exported", async () => {
    await check(
      exportPage("one.html", "--hide", "spin", now),
      ["time", "calls", ROWS],
      "",
      /--hide spin/,
    );
    await check(exportPage("both.html", "--base", old, now), ["time", ROWS], "", /^footfall diff/);
  });

  await step(
    "a metric's name stays text, and the page opens on the one that was named",
    async () => {
      const viewer = await Viewer.open(await serve(["--metric", ROWS, now]));
      const { page } = viewer;
      assert.equal(
        await page.locator('[aria-label="Figure"] [aria-pressed="true"]').innerText(),
        ROWS,
      );
      for (const key of ["1", "7", "8"]) {
        await viewer.press(key);
        assert.ok((await viewer.main.innerText()).includes(ROWS));
        assert.equal(await page.locator("b", { hasText: /^today's rows$/ }).count(), 0);
      }
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await viewer.button("Copy");
      assert.equal(
        await page.evaluate(() => navigator.clipboard.readText()),
        `footfall report ${now} --metric '<b>today'\\''s rows</b>'`,
      );
    },
  );
});
