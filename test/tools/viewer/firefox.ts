// REQUIRES: firefox
// RUN: %drive
// Every view in Firefox, which Playwright can drive only in a build of its own.

import assert from "node:assert/strict";
import { launch } from "puppeteer-core";
import type { KeyInput, Page } from "puppeteer-core";
import { ROWS, checkAgreement, recordDepot } from "./Inputs/agreement";
import { exportPage, faults, run, serve, step } from "./Inputs/harness";
import { TALL_WINDOW } from "./Inputs/reading";

async function settle(page: Page): Promise<void> {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.waitForSelector('body[aria-busy="false"]');
}

async function press(page: Page, ...keys: KeyInput[]): Promise<void> {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settle(page);
  }
}

function textOf(page: Page, selector: string): Promise<string> {
  return page.$eval(selector, (element) => element.textContent);
}

async function checkInput(page: Page): Promise<void> {
  await step("keys and clicks", async () => {
    await press(page, "2");
    await page.click("[data-sort=calls]");
    await settle(page);
    await press(page, "/", "s", "o", "r", "Enter", "f");
    assert.equal(await textOf(page, ".chip code"), "Shelf::sort");
    await press(page, "u");
    assert.equal(await page.$(".chip"), null);
  });

  await step("the timeline", async () => {
    await press(page, "9");
    const { x = 0, y = 0, width = 0 } = (await (await page.$("main canvas"))?.boundingBox()) ?? {};
    await page.mouse.move(x + width / 2, y + 26 + 22 + 9);
    assert.equal(await textOf(page, ".tooltip .name"), "main");
    await press(page, "v");
    assert.equal(await textOf(page, ".chip .faint"), "range");
  });
}

run(async () => {
  const [old, now] = recordDepot();
  const browser = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    timeout: 90_000,
    defaultViewport: TALL_WINDOW,
  });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    page.on("pageerror", (error) => faults.push(String(error)));
    const open = async (url: string) => {
      await page.goto(url);
      await settle(page);
    };
    const check = async (url: string, figure: string) => {
      await open(url);
      await checkAgreement((job, request) => page.evaluate(job, request), figure);
    };
    const one = await serve([now]);
    await step("one profile", () => check(one, "cycles"));
    await step("an exported comparison", () =>
      check(exportPage("both.html", "--base", old, now), ROWS),
    );
    await open(one);
    await checkInput(page);
  } finally {
    await browser.close();
  }
});
