import { cpSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { loadModel, Monitor, readLog, replay, serveMonitor } from "../../src/index.ts";
import { resultLine } from "../../src/monitor/results.ts";
import { opened } from "../support/browser.ts";
import { BIN } from "../support/files.ts";
import { CHROMIUM, THOROUGH } from "../support/programs.ts";
import { freshStore, reviewingTrained } from "../support/reviews.ts";
import { client, listening, served, started, until } from "../support/servers.ts";
import { eventOf, model, modelFile, otherModel, otherModelFile, streamOf } from "../support/streams.ts";

const COSTS = ["--miss-cost", 2, "--action-cost", 1];
const monitoring = (store, ...more) => served("monitor", "--model", modelFile, "--store", store, ...COSTS, ...more);
/** The same without a process of its own, for the tests that kill none. */
async function serving(options = {}) {
  const service = await serveMonitor({ model, store: freshStore(), port: 0, missCost: 2, actionCost: 1, ...options });
  let closed: Promise<void>;
  const stop = () => (closed ??= service.close());
  onTestFinished(stop);
  return { url: service.url, api: client(service.url), stop };
}

const printed = (results) => results.map((result) => JSON.parse(resultLine(result)));
const expectedOf = (lines, options = {}) =>
  printed(new Monitor({ model, missCost: 2, actionCost: 1, ...options }).pushAll(lines));

test("events come one by one, as an array or as lines, and health and metrics tell of them", async () => {
  const { api, url } = await serving();
  const events = ["1 A 0", "1 X 1", "2 A 1", "2 B 2", "2 Novel 3"].map(eventOf);
  const expected = expectedOf(events);
  expect(await api("/api/events", events[0])).toEqual(expected[0]);
  expect(await api("/api/events", [events[1], 7])).toEqual([
    expected[1],
    { line: 2, error: expect.stringMatching(/must be an object/), code: "event-not-object", fields: {} },
  ]);
  const lines = await api.text(
    "/api/events",
    events
      .slice(2)
      .map((event) => `${JSON.stringify(event)}\n`)
      .join(""),
  );
  expect(
    lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual(expected.slice(2));
  await expect(api("/api/events", "{")).rejects.toThrow(/400.*not JSON/);
  expect(await api("/health")).toEqual({ status: "ok" });
  const referral = await fetch(`${url}api/referrals`, { method: "POST", body: '{"case":"1"}' });
  expect(await referral.json()).toEqual({
    error: expect.stringContaining("Start it with `review`"),
    code: "no-review-app",
    fields: {},
    wording: [expect.any(String), { option: "review" }, expect.any(String)],
  });
  // A scrape must not count what the one before it did.
  await api.text("/metrics");
  const metrics = await api.text("/metrics");
  for (const line of [
    'events_total{outcome="scored"} 5',
    'events_total{outcome="refused"} 2',
    "alarms_total 1",
    "open_cases 2",
    "new_activity_events_total 1",
  ])
    expect(metrics).toContain(`\noffpath_${line}\n`);
  expect((await api("/api/risks")).cases.map((row) => row.case)).toEqual(["1", "2"]);
  expect((await api("/api/case?case=1")).assessment.score).toBeCloseTo(expected[1].score, 6);
  expect(
    (await fetch(`${url}api/events`, { method: "POST", body: "{}", headers: { origin: "https://evil.example" } }))
      .status,
  ).toBe(403);
});

test.runIf(THOROUGH)("killed at random moments, it loses no acknowledged event and repeats no alarm", async () => {
  const { lines } = await streamOf({ cases: 300 });
  const [store, random, results] = [freshStore(), new Random(3), []];
  const policy = ["--closed-by", "E", "--delay", 1, "--alarms-per-day", 1, "--remember", "99d"];
  let lives = 0;
  for (; results.length < lines.length; lives++) {
    const server = await monitoring(store, ...policy);
    // Each life gets some work done first, so that a slow machine needs no more of them.
    const due = results.length + (THOROUGH ? 50 : 200) + random.below(300);
    let killed: Promise<unknown>;
    try {
      while (results.length < lines.length) {
        if (results.length >= due) killed ??= setTimeout(random.below(10)).then(() => server.stop("SIGKILL"));
        results.push(...(await server.api("/api/events", `[${lines.slice(results.length, results.length + 5)}]`)));
      }
    } catch (error) {
      expect(error).toBeInstanceOf(TypeError);
    }
    await (killed ?? server.stop("SIGKILL"));
  }
  expect(lives).toBeGreaterThan(1);
  const expected = expectedOf(lines, { closedBy: ["E"], delay: 1, alarmsPerDay: 1, remember: "99d" });
  // An event that was saved just before a kill is answered as a repeat.
  const fresh = (_, at) => !results[at].ignored;
  expect(results.filter(fresh)).toEqual(expected.filter(fresh));
  expect(results.filter(fresh).length).toBeGreaterThanOrEqual(
    expected.filter(({ ignored }) => !ignored).length - 5 * lives,
  );
  const alarms = await (await monitoring(store, ...policy)).api("/api/alarms");
  const last = expected.filter(({ alarm }) => alarm);
  expect(alarms.map(({ id, number }) => [id, number])).toEqual(last.map(({ alarmId }, at) => [alarmId, at + 1]));
  expect(alarms.length).toBeGreaterThan(5);
});

test.runIf(process.platform !== "win32")("an event that the disk refuses leaves no trace", async () => {
  const args = [process.execPath, BIN, "monitor", "--model", modelFile, "--store", freshStore(), "--port", 0];
  const { api } = await listening(started("sh", ["-c", 'ulimit -f 2000; exec "$@"', "sh", ...args]));
  await api("/api/events", eventOf("1 A 0"));
  const large = Array.from({ length: 5 }, () => ({ ...eventOf("1 B 1"), padding: "x".repeat(900_000) }));
  await expect(api("/api/events", large)).rejects.toThrow(/507 Not saved/);
  await expect(api("/health")).rejects.toThrow(/503/);
  expect((await api("/api/events", eventOf("1 C 2"))).score).toBe(expectedOf(["1 A 0", "1 C 2"].map(eventOf))[1].score);
  expect(await api("/health")).toEqual({ status: "ok" });
});

test("a swapped model keeps the open cases, and stays after a restart", async () => {
  const store = freshStore();
  const events = ["1 A 0", "1 B 1", "1 C 2"].map(eventOf);
  const expected = expectedOf(events, { model: otherModel });
  const first = await serving({ store });
  await first.api("/api/events", events[0]);
  await expect(first.api("/api/model", "{}", "PUT")).rejects.toThrow(/400.*damaged/);
  await first.api("/api/model", readFileSync(otherModelFile), "PUT");
  await until(async () => Math.abs((await first.api("/api/risks")).cases[0].score - expected[0].score) < 1e-6);
  expect(await first.api("/api/events", events[1])).toEqual(expected[1]);
  await first.stop();
  expect(await (await serving({ store })).api("/api/events", events[2])).toEqual(expected[2]);
});

test.runIf(CHROMIUM)("the live page shows an alarm as it comes, and sends it to review", async () => {
  const review = await reviewingTrained();
  const { api, url } = await monitoring(freshStore(), "--review", review.url);
  const page = await opened(url);
  await page.getByText("No case is running").waitFor();
  await api("/api/events", ["calm A 0", "<i>odd</i> A 0", "<i>odd</i> X 1"].map(eventOf));
  await page.locator("tr[aria-current=true]", { hasText: /<i>odd<\/i>.*alarm.*Skip Check/ }).waitFor();
  await page.keyboard.press("Enter");
  await page.locator("tr.chosen", { hasText: "Skip Check" }).waitFor();
  await page.keyboard.press("s");
  await page.getByText("Sent.").waitFor();
  const { dossier, source } = await review.api("/api/next", {});
  expect([source, dossier.view.case, dossier.view.events.length]).toEqual(["alarm", "<i>odd</i>", 2]);
  await review.decide("<i>odd</i>", "deviant");
  expect(await review.api.text("/api/export/labels.csv")).toContain("<i>odd</i>,deviant");
});

test.runIf(CHROMIUM)(
  "the live page keeps an alarm in view when its case closes, and the cursor in its row",
  async () => {
    const { api, url } = await serving({ closedBy: ["E"] });
    await api("/api/events", ["one A 0", "one X 1", "two A 0", "two X 1", "three A 0"].map(eventOf));
    const page = await opened(url);
    const second = await page.textContent("tbody tr:nth-child(2) th");
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await page.getByRole("region", { name: "Alarm" }).waitFor();
    await api("/api/events", eventOf(`${second} E 2`));
    await page.locator(".case header", { hasText: /alarm closed/ }).waitFor();
    expect(await page.getByRole("region", { name: "Alarm" }).count()).toBe(1);
    await page.keyboard.press("Escape");
    await page.locator("tr[aria-current=true]", { hasText: "three" }).waitFor();
  },
);

test("a backfill that spans more than the remembered time can be sent again, and repeats no alarm", async () => {
  const { lines } = await streamOf({ cases: 400 });
  const store = freshStore();
  const alarmsOf = async (run) => {
    const results = await run.api("/api/events", `[${lines}]`);
    await run.stop("SIGKILL");
    return results.filter(({ alarm }) => alarm).length;
  };
  expect(await alarmsOf(await monitoring(store, "--closed-by", "E", "--idle", "5 days"))).toBeGreaterThan(20);
  expect(await alarmsOf(await serving({ store, closedBy: ["E"], idle: "5 days" }))).toBe(0);
});

test("a stored monitor of version 1 carries on after its twelve events", async () => {
  const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
  const options = { model: await loadModel(fixture("version-1.model")), missCost: 2, actionCost: 1 };
  const events = [...replay(await readLog(fixture("version-1.csv")))];
  const store = freshStore();
  cpSync(fixture("version-1-monitor"), store, { recursive: true });
  const service = await serveMonitor({ ...options, store, port: 0 });
  const results = await service.send(events).finally(service.close);
  const afresh = new Monitor(options).pushAll(events);
  expect(results.slice(12)).toEqual(afresh.slice(12));
  expect(results.slice(0, 12).map(({ ignored }) => ignored)).toEqual(new Array(12).fill("repeated"));
  expect(results.find((row) => row.case === "PO-0000002").alarmId).toBe("5b236123c3be798279a3");
});
