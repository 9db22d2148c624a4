import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { processMap } from "../../src/review/insights/process-map.ts";
import { opened } from "../support/browser.ts";
import { file } from "../support/files.ts";
import { csvOf, logOf, START } from "../support/logs.ts";
import { CHROMIUM } from "../support/programs.ts";
import { reviewing } from "../support/reviews.ts";

/** A review with two known deviants, which are too few for a model. */
function reviewOf(cases) {
  const events = cases.flatMap((activities, at) =>
    activities.map((activity, step) => ({ case: `c${at}`, activity, time: new Date(START + 60_000 * step) })),
  );
  return reviewing({ labels: ["c0", "c1"] }, file(csvOf(events), "map.csv"));
}

test("the map's shares are those of all cases", async () => {
  const { api } = await reviewOf(Array.from({ length: 4002 }, (_, at) => (at % 2 ? ["A", "B"] : ["A"])));
  const { map } = await api("/api/insights");
  expect([map.normal, map.nodes.find(({ activity }) => activity === "B").normal]).toEqual([4000, 0.5]);
});

test("other work goes on while a large map is counted", async () => {
  const log = await logOf("A B ".repeat(25_000).trim(), "A");
  let hadTurn = false;
  setImmediate(() => {
    hadTurn = true;
  });
  await processMap(log, { deviant: range(1), normal: Int32Array.of(1) });
  expect(hadTurn).toBe(true);
});

test.runIf(CHROMIUM)("a wide map opens readable, and can be zoomed, moved and given more detail", async () => {
  const steps = (at) => ["Open", `Branch ${at % 30}`, ...(at < 2 ? [`Branch ${at}`] : []), "Close"];
  const { url } = await reviewOf(Array.from({ length: 120 }, (_, at) => steps(at)));
  const page = await opened(url);
  await page.getByRole("link", { name: "Insights" }).click();
  const [frame, nodes] = [page.locator(".map svg"), page.locator(".map .node")];
  await frame.scrollIntoViewIfNeeded();
  const label = page.locator(".map .loop").first();
  const first = await label.boundingBox();
  expect(first.height).toBeGreaterThan(11);
  const node = await nodes
    .filter({ has: page.locator(".loop") })
    .first()
    .locator("rect")
    .boundingBox();
  expect(first.x).toBeGreaterThan(node.x);
  expect(first.x + first.width).toBeLessThan(node.x + node.width);

  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(async () => (await label.boundingBox()).height).toBeGreaterThan(first.height);
  const { x } = await label.boundingBox();
  await frame.dragTo(frame, { sourcePosition: { x: 200, y: 50 }, targetPosition: { x: 100, y: 50 } });
  await expect.poll(async () => (await label.boundingBox()).x).not.toBe(x);

  const shown = await nodes.count();
  await page.getByRole("slider").press("End");
  await expect.poll(() => nodes.count()).toBeGreaterThan(shown);
  await page.getByRole("button", { name: "Show all" }).click();
  await expect
    .poll(async () => (await frame.locator("> g").boundingBox()).width)
    .toBeLessThan((await frame.boundingBox()).width);
});
