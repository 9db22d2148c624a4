import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { CHROMIUM } from "./programs.ts";

/** A page that fails the test if its script throws, or if it asks for anything from another address. */
export async function opened(url) {
  const args = ["--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath: CHROMIUM, args });
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}
