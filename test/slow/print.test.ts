import { join } from "node:path";
import { expect, test } from "vitest";
import { opened } from "../support/browser.ts";
import { file, finished, scratch } from "../support/files.ts";
import { csvOf, START } from "../support/logs.ts";
import { needed } from "../support/programs.ts";
import { planted, reviewing } from "../support/reviews.ts";

needed("chromium", "chromium", "chromium-browser", "google-chrome", "chrome");
const PDFTOTEXT = needed("poppler-utils", "pdftotext");

test("a long case's report prints on A4 with every event, a header on each page, and nothing cut off", async () => {
  const reference = `https://example.org/${"0123456789abcdef".repeat(12)}`;
  const events = Array.from({ length: 90 }, (_, at) => ({
    case: "long",
    activity: at === 1 ? "Skip Check" : "ABCDE"[at % 5],
    time: new Date(START + at * 3_600_000),
    resource: "ann",
    cost: 1000.5 + at,
    region: "north",
    reference: at === 3 ? reference : "",
  }));
  const review = await reviewing({}, file(csvOf([...planted.events, ...events]), "print.csv"));
  await review.settled();
  await review.decide("long", "deviant", { note: `See ${reference}` });
  const page = await opened(review.url);
  await page.goto(new URL("/api/export/report.html?case=long", review.url).href);
  const path = join(scratch, "report.pdf");
  await page.pdf({ path, format: "A4", preferCSSPageSize: true });

  const textOf = (mode) => finished(PDFTOTEXT, [mode, path, "-"]).stdout;
  const pages = textOf("-layout").split("\f").slice(0, -1);
  expect(pages[0]).toMatch(/Case long.*Decision: deviant.*Reasons.*Skip Check/s);
  expect(pages.at(-1)).toContain(`Page ${pages.length} of ${pages.length}`);
  const withEvents = pages.filter((text) => /\b10\d\d\.5/.test(text));
  expect(withEvents.length).toBeGreaterThan(1);
  for (const text of withEvents) expect(text).toMatch(/No\. +Time.* +Wait +Activity .* Reasons/);
  for (const { cost } of events) expect(withEvents.join("")).toContain(String(cost));
  const unbroken = textOf("-raw").replace(/\s/g, "");
  // Among the attributes, at its event, and in the note.
  expect(unbroken.split(reference).length - 1).toBe(3);
  expect(unbroken).toMatch(/Logprint\.csv[0-9a-f]{64}/);
});
