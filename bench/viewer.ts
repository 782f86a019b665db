// Goes through the viewer in Chromium for viewer.py, and prints each step's milliseconds as JSON.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import type { Page } from "playwright-core";

/** A person looks at the first view for this long, and the server works ahead meanwhile. */
const READING_MS = 2000;

const times: [string, number][] = [];

/** By the page's own clock, from the next input: to the first answer drawn, and to the last. */
async function measure(
  page: Page,
  act: () => Promise<unknown>,
): Promise<[first: number, last: number]> {
  const watcher = await page.evaluateHandle(() => {
    const frame = () => new Promise(requestAnimationFrame);
    const watch = async (start: number): Promise<[number, number]> => {
      let first = Infinity;
      performance.clearResourceTimings();
      do {
        await frame();
        if (performance.getEntriesByType("resource").length)
          first = Math.min(first, performance.now());
      } while (document.body.getAttribute("aria-busy") === "true");
      return [Math.min(first, performance.now()) - start, performance.now() - start];
    };
    const done = new Promise<[number, number]>((resolve) => {
      addEventListener("keydown", (event) => void watch(event.timeStamp).then(resolve), {
        capture: true,
        once: true,
      });
    });
    return { done };
  });
  await act();
  const result = await watcher.evaluate(({ done }) => done);
  const problems = await page.locator(".notice.error").allInnerTexts();
  if (problems.length) throw new Error(problems.join("\n"));
  return result;
}

async function press(page: Page, key: string, title?: string): Promise<void> {
  const [, last] = await measure(page, () => page.keyboard.press(key));
  if (title) times.push([title, last]);
}

async function tourProfile(page: Page): Promise<void> {
  await press(page, "2", "Function list");
  await press(page, "ArrowDown", "Select a function");
  await press(page, "End", "Go to the last row");
  await page.locator("[data-sort=name]").focus();
  await press(page, "Enter", "Sort by name");
  await press(page, "]", "Change the figure");
  await press(page, "p", "Show parameters");
  await press(page, "p");
  await press(page, "/");
  await press(page, "7", "Filter by text");
  await press(page, "Escape");
  await press(page, "4", "Bottom-up tree");
  await press(page, "Home");
  await press(page, "ArrowRight", "Expand a row");
  await press(page, "o", "A function's page");
  await press(page, "s", "Source");
  await press(page, "3", "Top-down tree");
  await press(page, "C", "Classes");
  await press(page, "T", "Threads");
  await press(page, "6", "Call graph");
  await press(page, "E", "Expand a node");
  await press(page, "5", "Flame graph");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await press(page, key);
  await press(page, "Enter", "Zoom it");
  await press(page, "/");
  await press(page, "7", "Search it");
  await press(page, "Escape");
  await press(page, "2");
  for (const [key, verb] of [
    ["f", "Focus"],
    ["x", "Ignore"],
    ["h", "Hide"],
  ] as const) {
    await press(page, key, verb);
    if (key === "h") {
      await press(page, "s", "Source, at once after a filter");
      await press(page, "6", "Call graph, at once after that");
      await press(page, "2");
    }
    await press(page, "u", key === "h" ? "Undo" : undefined);
  }
}

async function tourTimeline(page: Page): Promise<void> {
  const slowest = async (title: string, key: string, count: number) => {
    const all = [];
    while (count--) all.push(await measure(page, () => page.keyboard.press(key)));
    times.push([title, Math.max(...all.map(([first]) => first))]);
    times.push([`${title}, until it is sharp`, Math.max(...all.map(([, last]) => last))]);
  };
  await slowest("The whole run", "9", 1);
  await press(page, "+");
  await press(page, "v", "Filter to half of the run");
  await press(page, "u");
  await slowest("The slowest of 24 zooms, down to single calls", "+", 24);
  await slowest("The slowest of 5 pans", "ArrowRight", 5);
}

async function main(tour = "", footfall = "", profile = ""): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu"],
  });
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  const start = performance.now();
  const server = spawn(footfall, ["view", "--no-open", "--until-eof", profile], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  try {
    for await (const url of createInterface(server.stdout)) {
      await page.goto(url);
      break;
    }
    await page.waitForFunction(() => document.querySelector(".overview .row"));
    times.push(["From the command to the first view", performance.now() - start]);
    await setTimeout(READING_MS);
    await (tour === "timeline" ? tourTimeline(page) : tourProfile(page));
    console.log(JSON.stringify(times));
  } finally {
    server.kill();
    await browser.close();
  }
}

main(...process.argv.slice(2)).catch((problem: unknown) => {
  console.error(problem);
  process.exitCode = 1;
});
