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
  page.on("request", (request) => request.url().startsWith(new URL("/", url).href) || faults.push(request.url()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Keeps the page's requests to `pattern` from the server, until the returned function is called. */
export async function heldBack(page, pattern) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}
