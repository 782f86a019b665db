// RUN: %drive
// The timeline's level of detail, and the profile of a range, against replay.

import assert from "node:assert/strict";
import type { Rows, Summary, Timeline } from "../../../tools/viewer/web/api";
import { ask, footfall, named, record, report, run, serve, step } from "./Inputs/harness";

const CALLS = 5;

interface Replayed {
  name: string;
  depth: number;
  start_ns: number;
  end_ns: number;
  duration_ns: number;
  stall: boolean;
}

run(async () => {
  const file = record("bursts", "bursts.c", "--footfall-mode=timeline");
  const url = await serve([file]);
  const { begin = 0, end = 0, events = 0 } = (await ask<Summary>(url, "summary")).timeline ?? {};
  assert.ok(events > 10_000_000);

  const replay = (from: number, to: number, ...words: string[]) => {
    const text = footfall(
      "replay",
      "--json",
      "--unfold",
      `--from=${from}ns`,
      `--to=${to}ns`,
      ...words,
      file,
    );
    return (JSON.parse(text) as { calls: Replayed[] }).calls.filter((call) => !call.stall);
  };
  const look = async (query: Record<string, string>) => {
    for (let tries = 0; tries < 50; tries++) {
      const { lanes, functions, partial } = await ask<Timeline>(url, "timeline", {
        lane: "0",
        ...query,
      });
      if (!partial)
        return (lanes[0] ?? []).map(([id, ...rest]) => [functions[id]?.label, ...rest] as const);
    }
    throw new Error("the picture never became sharp");
  };

  await step("every call that is wide enough is drawn, and nothing else", async () => {
    for (const [parts, columns] of [
      [1, 20],
      [1, 500],
      [3, 30],
      [40, 500],
      [5000, 500],
    ] as const) {
      const length = Math.floor((end - begin) / parts);
      const from = begin + Math.floor(parts / 2) * length;
      const column = 2 ** Math.ceil(Math.log2(Math.floor(length / columns) + 1));
      const spans = await look({ window: `${from}-${from + length}`, columns: String(columns) });
      assert.ok(spans.length <= 16 * 2 * columns);
      const drawn = spans.filter(([name, , , , duration]) => name !== undefined && duration >= 0);
      // Replay goes by durations, which lack the probes' time.
      const calls = replay(from, from + length - 1, `--min-duration=${Math.floor(column / 50)}ns`);
      const wide = calls.filter(
        (call) =>
          call.end_ns - call.start_ns >= 3 * column &&
          call.end_ns > from + column &&
          call.start_ns < from + length - 2 * column,
      );
      assert.ok(wide.length > 0);
      for (const call of wide) {
        const same = drawn.filter(
          ([name, depth, start]) =>
            name === call.name && depth === call.depth && start === call.start_ns,
        );
        assert.ok(
          same.some(([, , , stop]) => Math.abs(stop - call.end_ns) <= column),
          `${JSON.stringify(call)} in columns of ${column} ns`,
        );
        if (call.end_ns - call.start_ns > 17 * column)
          assert.ok(same.some((span) => span[3] === call.end_ns && span[4] === call.duration_ns));
      }
      assert.ok(
        drawn.every(
          ([, , start, stop]) => stop - start >= column && stop >= from && start <= from + length,
        ),
      );
    }
  });

  await step("filters apply to it", async () => {
    const whole = { window: `${begin}-${end}`, columns: "500" };
    const namesAt = async (filter: string, level: number) =>
      new Set(
        (await look({ ...whole, filter }))
          .filter(([name, depth]) => name && depth === level)
          .map(([name]) => name),
      );
    assert.deepEqual(await namesAt("focus:burst", 0), new Set(["burst"]));
    assert.deepEqual(await namesAt("ignore:burst", 1), new Set(["usleep"]));
    assert.deepEqual(await namesAt("hide:burst", 1), new Set(["branch", "usleep"]));
  });

  const callsIn = async (query: Record<string, string>, name: string) => {
    const { levels, functions } = await ask<Rows>(url, "rows", { kind: "flat", ...query });
    return (
      levels[0]?.rows.find(({ key }) => functions[key]?.label === name)?.costs?.self[CALLS] ?? 0
    );
  };

  await step("a range has the calls that began in it", async () => {
    const burst = replay(begin, end, "--depth=2").filter(({ name }) => name === "burst")[7];
    assert.ok(burst);
    const [from, to] = [burst.start_ns - 20_000, burst.end_ns + 20_000];
    const began = replay(from, to).filter(({ start_ns }) => from <= start_ns && start_ns < to);
    for (const name of ["burst", "branch", "leaf"])
      assert.equal(
        await callsIn({ range: `${from}-${to}` }, name),
        began.filter((call) => call.name === name).length,
      );
  });

  await step("a long range is estimated, and says so", async () => {
    const range = `0-${end + 1}`;
    const { calls } = named(report(file), "leaf");
    assert.equal((await ask<Summary>(url, "summary", { range })).estimated, true);
    assert.ok(Math.abs((await callsIn({ range }, "leaf")) / calls - 1) < 0.1);
    assert.equal((await ask<Summary>(url, "summary", { range, exact: "yes" })).estimated, false);
    assert.equal(await callsIn({ range, exact: "yes" }, "leaf"), calls);
  });
});
