// RUN: %drive
// The exported page has the same figures, with no server and no network.

import assert from "node:assert/strict";
import { renameSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Viewer, footfall, record, run, step } from "./Inputs/harness";
import { checkViews } from "./Inputs/views";

run(async () => {
  const file = record("shop", "shop.cpp", "--footfall-mode=timeline");
  footfall("export", "--format", "html", "-o", "made.html", file);
  renameSync("made.html", "bug report.html");
  assert.ok(statSync("bug report.html").size < 300_000);
  const viewer = await Viewer.open(pathToFileURL("bug report.html").href);
  await viewer.page.context().setOffline(true);
  await checkViews(viewer, file);

  await step("a link that was written by hand", async () => {
    await viewer.go("view=function&fn=nothing");
    assert.match(
      await viewer.page.getByRole("alert").innerText(),
      /No function in this file is named 'nothing'/,
    );
    await viewer.go("view=source&fn=main");
    assert.match(viewer.state("fn"), /^main~/);
    assert.match(await viewer.main.innerText(), /int main\(/);
  });

  await step("it says what needs the server", async () => {
    await viewer.press("f");
    assert.match(await viewer.page.getByRole("alert").innerText(), /^Filtering needs the server/);
    await viewer.press("9");
    assert.match(
      await viewer.page.getByRole("alert").innerText(),
      /^The timeline needs the server/,
    );
  });
});
