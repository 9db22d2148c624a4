import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { CHROMIUM } from "../test/support/programs.ts";
import { timeRoutes, withServer } from "./routes.mjs";
import { timerFor } from "./timing.mjs";

/** Times the pages of both servers, which resume the stores that the routes have filled. */
export async function timePages(subject) {
  if (!existsSync(join(subject.folder, "monitor"))) await timeRoutes(subject);
  const column = {};
  const args = ["--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath: CHROMIUM, args });
  try {
    for (const [command, time] of Object.entries({ review: timeReviewPages, monitor: timeMonitorPages })) {
      const page = await browser.newPage();
      page.setDefaultTimeout(300_000);
      const timer = timerFor(column, await usageIn(page));
      const timed = (name, act) => timer(`${command}: ${name}`, () => act().then(() => untilDrawn(page)));
      await withServer(command, subject, ({ url }) => {
        const open = (name, hash) => timed(name, () => page.goto(`${url}#${hash}`));
        return time(subject, { page, timed, open });
      });
      await page.close();
    }
  } finally {
    await browser.close();
  }
  return column;
}

async function usageIn(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    const metric = (wanted) => metrics.find(({ name }) => name === wanted).value;
    return { cpu: metric("ProcessTime"), megabytes: Math.round(metric("JSHeapTotalSize") / 2 ** 20) };
  };
}

function untilDrawn(page) {
  return page.evaluate(async () => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    await frame();
    do await frame();
    while (!document.querySelector("main") || document.querySelector(".waiting, [aria-busy=true]"));
  });
}

async function timeReviewPages({ id }, { page, timed, open }) {
  await open("loading the app, to the first case", "review");
  await open("Findings", "findings");
  await timed("a finding", () => page.click('a[href^="#finding?"]'));
  await open("Cases", "cases");
  await open("a case", `case?id=${id}`);
  await open("Insights", "insights");
  await page.click('a[href="#review"]').then(() => untilDrawn(page));
  await timed("an answer, to the next case", () => page.keyboard.press("n"));
}

async function timeMonitorPages(_, { page, timed, open }) {
  await open("loading the app, to the cases at risk", "open");
  await timed("a running case", () => page.click('a[href*="id="]'));
  await open("Alarms", "alarms");
}
