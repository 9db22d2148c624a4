import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { readLabels } from "../../src/index.ts";
import { scratch } from "../support/files.ts";
import { needed } from "../support/programs.ts";
import { freshStore, known, plantedFile, truthOf } from "../support/reviews.ts";
import { served, until } from "../support/servers.ts";

const FIREFOX = needed("firefox-esr", "firefox-esr", "firefox");

const PREFERENCES = {
  "app.update.enabled": false,
  "app.normandy.enabled": false,
  "toolkit.telemetry.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  // No name is looked up, so nothing but the test's server can be reached.
  "network.dns.disabled": true,
  "browser.download.folderList": 2,
  "browser.download.dir": scratch,
  "browser.download.alwaysOpenPanel": false,
};

// Playwright drives only its patched Firefox, and Puppeteer the one that users have.
test("in Firefox: upload, paste ids, answer, note, undo, look at the cases and the map, and export", async () => {
  const server = await served("review", "--store", freshStore(), "--no-open");
  const browser = await launch({ browser: "firefox", executablePath: FIREFOX, extraPrefsFirefox: PREFERENCES });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1366, height: 768 });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  await page.goto(server.url);

  const shows = (words) => until(async () => words.test(await page.evaluate(() => document.body.textContent)));
  // Puppeteer's search by role takes seconds in Firefox.
  const click = (tag, words) => page.locator(`${tag}::-p-text(${words})`).click();
  const shownCase = () => until(() => page.evaluate(() => document.querySelector(".case h1")?.textContent));
  const press = async (key) => {
    const before = await shownCase();
    await page.waitForSelector(".answers[aria-busy=false]");
    await page.keyboard.press(key);
    await until(async () => (await shownCase()) !== before);
    return before;
  };

  await (await page.waitForSelector("input[type=file]")).uploadFile(plantedFile);
  await click("button", "Use this log");
  await page.locator("textarea").click();
  await page.keyboard.type(known.join("\n"));
  await click("button", "Add these ids");
  await click("button", "Import these labels");
  await shows(/Model \d/);
  await click("button", "Start reviewing");

  await shownCase();
  await shows(/Skip Check/);
  await page.keyboard.press("m");
  await page.keyboard.type("and no key in a note answers\n");
  await shows(/Saved: .* noted/);
  const answered = [];
  for (let turn = 0; turn < 4; turn++) answered.push(await press(truthOf(await shownCase())[0]));
  await press("u");
  expect(await shownCase()).toBe(answered.pop());
  await page.reload();
  await shows(/found in 3 reviews/);

  await page.keyboard.press("2");
  await page.waitForSelector("input[type=search]");
  await shows(/s1-\d+/);
  await page.keyboard.press("3");
  await until(() => page.$$eval("svg text", (texts) => texts.some((text) => /Skip Check/.test(text.textContent))));
  await page.keyboard.press("4");
  await click("a", "labels.csv");
  const saved = join(scratch, "labels.csv");
  await until(() => existsSync(saved) && readFileSync(saved, "utf8").endsWith("\n"));
  const labels = await readLabels(saved);
  expect(labels.map((entry) => [entry.case, entry.label])).toEqual(
    [...known, ...answered].map((id) => [id, truthOf(id)]),
  );
  expect(faults).toEqual([]);
});
