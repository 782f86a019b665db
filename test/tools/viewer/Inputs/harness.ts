// Builds and runs programs, starts viewers, and reads figures off their pages.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import type { ChildProcess, SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import type { Browser, Locator, Page } from "playwright-core";

const PATIENCE_MS = 90_000;

export interface Figures {
  calls: number;
  self_ns: number;
  total_ns: number;
  self_cycles: number | null;
  total_cycles: number | null;
  self_waiting_ns: number;
}

export interface Reported extends Figures {
  id: number;
  name: string;
  durations: Record<string, number> | null;
}

export interface Report {
  totals: Record<string, number>;
  functions: Reported[];
  edges: { caller: number; callee: number; calls: number }[];
  lines: { file: string; line: number; count: number; cycles: number }[];
  threads: { name: string; tid: number; calls: number; time_ns: number }[];
  tree: (Figures & { id: number; parent: number | null; function: number; coarse: boolean })[];
}

export function footfall(...words: string[]): string {
  return execFileSync("footfall", words, { encoding: "utf8", maxBuffer: 1 << 28 });
}

export function report(...words: string[]): Report {
  return JSON.parse(footfall("report", "--json", ...words)) as Report;
}

export function only<T>(items: T[]): T {
  const [first] = items;
  assert.ok(first !== undefined && items.length === 1, `expected one of ${JSON.stringify(items)}`);
  return first;
}

export function named(from: Report, part: string): Reported {
  return only(from.functions.filter(({ name }) => name.includes(part)));
}

export function build(name: string, source: string, ...flags: string[]): void {
  const compiler = source.endsWith(".c") ? "footfall-cc" : "footfall-c++";
  execFileSync(compiler, [
    "-O1",
    "-pthread",
    "--footfall-granularity=block",
    ...flags,
    source,
    "-o",
    name,
  ]);
}

/** Runs a program that has been built, and leaves NAME.footfall. */
export function rerun(program: string, name: string, options = ""): string {
  const env = { ...process.env, FOOTFALL_OPTIONS: `output=${name}.footfall ${options}` };
  spawnSync(`./${program}`, { env });
  return `${name}.footfall`;
}

/** Leaves NAME.footfall. */
export function record(name: string, source: string, ...flags: string[]): string {
  build(name, source, ...flags);
  return rerun(name, name);
}

export function exportPage(name: string, ...words: string[]): string {
  footfall("export", "--format", "html", "-o", name, ...words);
  return pathToFileURL(name).href;
}

export function lineWith(text: string, file = "shop.cpp"): number {
  const index = readFileSync(file, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text));
  assert.ok(index >= 0, `${file} has no '${text}'`);
  return index + 1;
}

const children: ChildProcess[] = [];

/** It is ended when the test is. */
export function start(program: string, words: string[], options: SpawnOptions = {}): ChildProcess {
  const child = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"], ...options });
  children.push(child);
  return child;
}

export async function firstLine(child: ChildProcess): Promise<string> {
  assert.ok(child.stdout);
  for await (const line of createInterface(child.stdout)) return line;
  throw new Error(`${child.spawnargs.join(" ")} printed nothing`);
}

export async function serve(words: string[], options: SpawnOptions = {}): Promise<string> {
  return firstLine(start("footfall", ["view", "--no-open", "--until-eof", ...words], options));
}

export async function eventually(
  what: string,
  holds: () => boolean | Promise<boolean>,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await setTimeout(50);
  }
}

export async function ask<T>(
  url: string,
  topic: string,
  query: Record<string, string> = {},
): Promise<T> {
  const response = await fetch(`${url}api/${topic}?${new URLSearchParams(query).toString()}`);
  return (await response.json()) as T;
}

let browser: Browser | undefined;
export const faults: string[] = [];

export class Viewer {
  private constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  /** Any error in the page, and any request that leaves `url`, fails the test. */
  static async open(url: string): Promise<Viewer> {
    browser ??= await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu"],
    });
    const page = await browser.newPage({ viewport: { width: 1300, height: 800 } });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (request) => request.url().startsWith(url) || faults.push(`asked for ${request.url()}`),
    );
    const viewer = new Viewer(page, url);
    await page.goto(url);
    await viewer.settle();
    return viewer;
  }

  async settle(): Promise<void> {
    // Scrolling and resizing take effect with the next frame.
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.locator('body[aria-busy="false"]').waitFor();
  }

  async go(fragment: string): Promise<void> {
    await this.page.goto(`${this.url}#${fragment}`);
    await this.settle();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async click(target: Locator, options?: Parameters<Locator["click"]>[0]): Promise<void> {
    await target.click(options);
    await this.settle();
  }

  async button(name: string): Promise<void> {
    await this.click(this.page.getByRole("button", { name, exact: true }));
  }

  /** From the menu of a table's row. */
  async choose(row: string, item: RegExp): Promise<void> {
    await this.click(this.main.locator(".row", { hasText: row }), { button: "right" });
    await this.click(this.page.getByRole("menuitem", { name: item }));
  }

  get main(): Locator {
    return this.page.locator("main");
  }

  /** The words of every warning and error. */
  alerts(): Promise<string[]> {
    return this.page.getByRole("alert").allInnerTexts();
  }

  async chips(): Promise<string[]> {
    return (await this.page.locator(".chip").allInnerTexts()).map((text) =>
      text.replace(/\s+/g, " ").replace(/ ×$/, ""),
    );
  }

  state(name: string): string {
    return new URLSearchParams(new URL(this.page.url()).hash.slice(1)).get(name) ?? "";
  }

  /** Each row's name, depth and exact figures, by column. */
  rows(selector = "main .row:not(.heading)"): Promise<Shown[]> {
    return this.page.locator(selector).evaluateAll((rows) =>
      rows.map((row) => {
        const cells = [...row.querySelectorAll<HTMLElement>("[data-value]")];
        return {
          name: row.querySelector(".name")?.textContent ?? "",
          level: Number(row.getAttribute("aria-level")),
          text: (row as HTMLElement).innerText,
          values: Object.fromEntries(
            cells.map(({ dataset }) => [dataset.column ?? "", Number(dataset.value)]),
          ),
        };
      }),
    );
  }

  async row(name: string, selector?: string): Promise<Shown> {
    return only((await this.rows(selector)).filter((row) => row.name.includes(name)));
  }

  /** What the tooltip says at a point of the canvas. */
  async hover(x: number, y: number): Promise<Shown> {
    await this.main.locator("canvas").hover({ position: { x, y } });
    return only(await this.rows(".tooltip"));
  }
}

export interface Shown {
  name: string;
  level: number;
  text: string;
  values: Record<string, number | undefined>;
}

export async function step(title: string, check: () => Promise<void>): Promise<void> {
  console.log(title);
  await check();
  assert.deepEqual(faults, []);
}

export function run(test: () => Promise<void>): void {
  test()
    .catch((problem: unknown) => {
      console.error(problem, ...faults);
      process.exitCode = 1;
    })
    .then(async () => {
      await browser?.close();
      for (const child of children)
        if (child.exitCode === null && child.signalCode === null && child.kill())
          await once(child, "exit");
    })
    .catch(console.error);
}
