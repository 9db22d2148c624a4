import type { Browser } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { CHROMIUM } from "./programs.ts";

// Chromium would spend half a second on the address bar of each page. This list replaces Playwright's, so it repeats
// the features that would disturb a test or reach for the network.
const DISABLED = [
  ...[
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "InitialWebUI",
    "WebUIReloadButton",
    "SpareRendererForSitePerProcess",
  ],
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"],
  ...["HttpsFirstBalancedModeAutoEnable", "ThirdPartyStoragePartitioning", "LensOverlay", "MediaRouter", "AimEnabled"],
  ...["OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch"],
];
const ARGS = ["--disable-background-networking", "--disable-component-update", `--disable-features=${DISABLED}`];

/** One for each worker, and it ends with the worker. Each page has cookies and storage to itself. */
let launched: Promise<Browser>;

/** A page that fails the test if its script throws, or if it asks for anything from another address. */
export async function opened(url) {
  launched ??= import("playwright-core").then(({ chromium }) =>
    chromium.launch({ executablePath: CHROMIUM, args: ARGS }),
  );
  const browser = await launched;
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url().startsWith(new URL("/", url).href) || faults.push(request.url()));
  onTestFinished(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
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
