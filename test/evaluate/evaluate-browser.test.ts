import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { htmlReport } from "../../src/evaluate/report/html-report.ts";
import { evaluate } from "../../src/index.ts";
import { opened } from "../support/browser.ts";
import { file } from "../support/files.ts";
import { plantedLog } from "../support/logs.ts";
import { CHROMIUM } from "../support/programs.ts";

test.runIf(CHROMIUM)("the evaluate report draws its charts from a file, and asks for nothing", async () => {
  const { log, labels } = await plantedLog({ noise: 0.05 });
  const evaluation = await evaluate(log, { labels, learners: ["linear", "trees"], seeds: 1, threads: 1 });
  const url = pathToFileURL(file(htmlReport(evaluation), "report.html")).href;
  const page = await opened(url);
  // What the page's policy blocks is no request, and shows on the console alone.
  const seen = [];
  page.on("request", (request) => seen.push(request.url()));
  page.on("console", (message) => seen.push(message.text()));
  await page.reload();
  expect(seen).toEqual([url]);

  const charts = await page.locator("svg[aria-label]").evaluateAll((drawings) =>
    drawings.map((drawing) => {
      const frame = drawing.getBoundingClientRect();
      const boxesOf = (selector) => [...drawing.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
      return {
        isLarge: frame.width > 400 && frame.height > 60,
        hasMarks: boxesOf(":is([aria-label=line], [aria-label=dot], [aria-label=bar]) > *").some(({ width }) => width),
        cutTexts: boxesOf("text").filter(({ left, right }) => left < frame.left - 1 || right > frame.right + 1).length,
      };
    }),
  );
  expect(charts.length).toBeGreaterThan(1);
  expect(charts).toEqual(
    Array(await page.getByRole("heading", { level: 2 }).count()).fill({ isLarge: true, hasMarks: true, cutTexts: 0 }),
  );
  expect(await page.getByRole("table").first().innerText()).toMatch(/linear.*trees/s);
});
