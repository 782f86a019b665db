// RUN: %drive
// The overview plots growth and lists advice, which is also beside the source.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Viewer, exportPage, lineWith, record, run, serve, step } from "./Inputs/harness";

run(async () => {
  record("pairs", "pairs.c", "-O2", "--footfall-granularity=block");
  const runs = [1000, 2000, 4000, 8000].flatMap((size) => {
    const env = { ...process.env, FOOTFALL_OPTIONS: `output=${size}/` };
    execFileSync("./pairs", [String(size)], { env });
    return ["--growth", `${size}=${size}`];
  });
  const line = lineWith("int j = 0", "pairs.c");

  const check = async (viewer: Viewer) => {
    const growth = viewer.main.locator('[aria-label="Growth"]');
    assert.match(await growth.innerText(), /of order n\^2/);
    const rows = await growth.locator("tr").allInnerTexts();
    assert.match(rows[1] ?? "", /^n\^2\s+n\^2\s.*pairs/s);
    assert.ok(rows.some((row) => /^n\^2.*a loop in pairs\s+pairs\.c:/s.test(row)));
    assert.equal(await growth.locator(".holder-0 circle").count(), 4);

    const entry = viewer.main.locator('[aria-label="Advice"] li');
    assert.match(await entry.innerText(), /at stake in\s+pairs.*not vectorised.*Try: /s);
    await viewer.click(entry.getByText(`pairs.c:${line}`));
    const note = viewer.main.locator(`[data-line="${line}"] .advised`);
    assert.equal(await note.innerText(), "A loop is not vectorised.");
    assert.match(await viewer.main.locator(".notice").innerText(), /reorder floating-point/);
  };

  await step("served", async () => check(await Viewer.open(await serve(runs))));
  await step("exported", async () => check(await Viewer.open(exportPage("pairs.html", ...runs))));
});
