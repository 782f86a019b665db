// RUN: %drive
// What the server refuses, and what it survives.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { get } from "node:http";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { Viewer, ask, eventually, footfall, record, run, serve, step } from "./Inputs/harness";

const SECRET = "the test's own secret";
const MARKUP = "<img src=x onerror=document.title=1></script>";

function statusOf(
  url: URL,
  path: string,
  headers: Record<string, string> = {},
): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    get({ host: url.hostname, port: url.port, path, headers, agent: false }, (response) =>
      resolve(response.resume().statusCode),
    ).on("error", reject);
  });
}

function makeProject(): string {
  for (const directory of ["private", "project", "project/.hidden"]) mkdirSync(directory);
  renameSync("odd.c", "project/odd.c");
  process.chdir("project");
  const file = record("odd", "odd.c");
  for (const path of ["../private/outside.c", ".hidden/notes.c", "unnamed.c"])
    writeFileSync(path, `// ${SECRET}\n`);
  symlinkSync("../private/outside.c", "link.c");
  return file;
}

async function showSource(viewer: Viewer, name: string): Promise<string> {
  await viewer.go(`view=source&fn=${name}`);
  await eventually("the name is looked up", () => viewer.state("fn").includes("~"));
  await viewer.settle();
  return viewer.main.innerText();
}

run(async () => {
  const file = makeProject();
  const address = await serve([file]);
  const url = new URL(address);
  const viewer = await Viewer.open(address);

  await step("loopback, token and host", async () => {
    const port = Number(url.port).toString(16).toUpperCase().padStart(4, "0");
    const sockets = readFileSync("/proc/net/tcp", "utf8");
    assert.deepEqual(sockets.match(new RegExp(`\\w+(?=:${port} 0+:0000 0A)`, "g")), ["0100007F"]);
    assert.match(url.pathname, /^\/[0-9a-f]{32}\/$/);
    assert.equal(await statusOf(url, url.pathname), 200);
    assert.equal(await statusOf(url, url.pathname, { Host: "localhost:1234" }), 200);
    assert.equal(await statusOf(url, url.pathname, { Range: "bytes=99999999-" }), 200);
    for (const Host of [
      "example.test",
      `localhost.example.test:${url.port}`,
      "127.0.0.1:1@example.test",
    ])
      assert.equal(await statusOf(url, `${url.pathname}api/summary`, { Host }), 403);
    for (const path of [
      "/",
      "/api/summary",
      `/${"0".repeat(32)}/api/summary`,
      `${url.pathname.slice(0, -2)}/`,
    ])
      assert.equal(await statusOf(url, path), 403);
    for (const path of ["odd.c", "../unnamed.c", "%2e%2e/private/outside.c"])
      assert.equal(await statusOf(url, url.pathname + path), 404);
    assert.deepEqual(await ask(address, "source", { file: "unnamed.c" }), {
      error: "The profile names no such source file.",
    });
  });

  await step("bad usage", () => {
    for (const [words, message] of [
      [["--port", url.port, file], /cannot listen on port \d+: Address already in use/],
      [["--port", "70000", file], /--port cannot be above/],
      [["nothing.footfall"], /nothing.footfall: No such file/],
      [["--source-root", "nowhere", file], /--source-root nowhere: No such file/],
      [["--base", file, "there:x"], /must be on one machine/],
    ] as const) {
      const { status, stdout, stderr } = spawnSync(
        "footfall",
        ["view", "--no-open", "--until-eof", ...words],
        { encoding: "utf8" },
      );
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, message);
    }
    return Promise.resolve();
  });

  await step("bad questions", async () => {
    const topics = [
      "summary",
      "rows",
      "hotpath",
      "flame",
      "function",
      "durations",
      "graph",
      "files",
      "source",
      "timeline",
      "other",
    ];
    const names = [
      "fn",
      "path",
      "filter",
      "range",
      "window",
      "lane",
      "step",
      "offset",
      "limit",
      "columns",
      "style",
      "figure",
    ];
    for (const topic of topics)
      for (const name of names)
        for (const value of ["0", "focus:ffffffffff", "18446744073709551615"])
          assert.equal(
            typeof (await ask(address, topic, { kind: "down", [name]: value })),
            "object",
          );
    await viewer.go("filter=focus:nonesuch");
    assert.match(
      await viewer.page.getByRole("alert").innerText(),
      /no function matches 'nonesuch'/,
    );
    assert.match(await viewer.main.innerText(), /Hottest functions/);
  });

  await step("source roots", async () => {
    for (const name of ["outside", "linked", "hidden"]) {
      const text = await showSource(viewer, name);
      assert.match(text, /outside the source roots/);
      assert.ok(!text.includes(SECRET));
    }
    assert.match(await showSource(viewer, "absent"), /The source is not at .*absent\.c/);
    assert.ok(
      (
        await showSource(
          await Viewer.open(await serve(["--source-root", "../private", file])),
          "outside",
        )
      ).includes(SECRET),
    );
    footfall("export", "--format", "html", "-o", "odd.html", file);
    const packed = /id="recording">([^<]*)/.exec(readFileSync("odd.html", "utf8"))?.[1] ?? "";
    const recording = inflateSync(Buffer.from(packed, "base64")).toString();
    assert.ok(recording.includes("void odd(void)") && !recording.includes(SECRET));
  });

  await step("markup stays text", async () => {
    for (const each of [viewer, await Viewer.open(pathToFileURL("odd.html").href)]) {
      await each.go("view=functions&figure=calls&q=img&parameters=shown&templates=full");
      await each.press("Home");
      for (const key of ["1", "2", "4", "6", "7", "m"]) {
        await each.press(key);
        assert.ok(
          (await each.page.locator(key === "m" ? ".menu" : "main").textContent())?.includes(MARKUP),
        );
        assert.equal(await each.page.locator("img").count(), 0);
      }
    }
  });

  await step("a changed source", async () => {
    appendFileSync("odd.c", "// more\n");
    assert.match(
      await showSource(await Viewer.open(address), "main"),
      /The source (has changed|is newer)/,
    );
  });

  await step("a bad file, and no Graphviz", async () => {
    writeFileSync("bad.footfall", readFileSync(file).subarray(0, 5));
    mkdirSync("bin");
    symlinkSync(execFileSync("which", ["footfall"], { encoding: "utf8" }).trim(), "bin/footfall");
    const other = await Viewer.open(
      await serve(["bad.footfall"], { env: { PATH: `${process.cwd()}/bin` } }),
    );
    assert.match(await other.main.getByRole("alert").innerText(), /bad\.footfall/);
    copyFileSync(file, "bad.footfall");
    await other.button("Try again");
    await other.go("view=graph&figure=calls");
    assert.match(await other.main.getByRole("alert").innerText(), /needs Graphviz/);
    await other.press("2");
    assert.equal((await other.row("outside")).values.calls, 1);
  });
});
