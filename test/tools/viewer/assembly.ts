// REQUIRES: perf
// RUN: %drive
// The instructions are the terminal's, with the probes marked and the hottest selected.

import assert from "node:assert/strict";
import { Viewer, footfall, only, record, run, serve, step } from "./Inputs/harness";

interface Instruction {
  text: string;
  probe: boolean;
  metrics: { time?: number };
}

interface Listed {
  functions: { runs: { instructions: Instruction[] }[] }[];
}

run(async () => {
  const file = record("locks", "locks.cpp");
  const listed = JSON.parse(footfall("annotate", "--asm", "--json", "churn", file)) as Listed;
  const code = only(listed.functions).runs.flatMap(({ instructions }) => instructions);
  const viewer = await Viewer.open(await serve([file]));
  await viewer.page.setViewportSize({ width: 1300, height: 8000 });
  await viewer.go("view=assembly&fn=churn");

  await step("each instruction is there, and a probe's says so", async () => {
    const probes = code.filter(({ probe }) => probe).length;
    assert.ok(probes && probes < code.length);
    assert.equal(await viewer.main.locator(".line.probe").count(), probes);
    assert.equal(await viewer.main.locator(".line.instruction").count(), code.length - probes);
  });

  await step("the hottest is selected", async () => {
    const most = Math.max(...code.map((each) => each.metrics.time ?? 0));
    assert.ok(most);
    const selected = await viewer.main.locator('[aria-selected="true"] code').textContent();
    assert.ok(code.some((each) => each.metrics.time === most && selected?.includes(each.text)));
  });
});
