import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { serveMonitor } from "../../src/index.ts";
import { DAY } from "../../src/log/time-units.ts";
import { requestOf } from "../../src/monitor/backends/idempotency.ts";
import { queuedOnce } from "../../src/monitor/backends/queued-once.ts";
import { SCHEMA } from "../../src/monitor/backends/sqlite-backend.ts";
import { keepReply, keptReply } from "../../src/monitor/backends/stored-replies.ts";
import { Streams } from "../../src/monitor/backends/streams.ts";
import { EventReader } from "../../src/monitor/input/event-reader.ts";
import { postedEvents } from "../../src/monitor/input/posted-events.ts";
import { Database } from "../../src/serve/database.ts";
import { tokenIn } from "../../src/serve/token.ts";
import { opened } from "../support/browser.ts";
import { BIN, finished } from "../support/files.ts";
import { CHROMIUM, REDIS, THOROUGH } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { freshStore, reviewingTrained } from "../support/reviews.ts";
import { client, listening, served, started, until } from "../support/servers.ts";
import { eventOf, model, modelFile, otherModel } from "../support/streams.ts";

const linesOf = (...texts) => texts.map((text) => JSON.stringify(eventOf(text))).join("\n");

async function monitoring(options = {}) {
  const place = options.redis ? {} : { store: freshStore() };
  const service = await serveMonitor({ model, port: 0, missCost: 2, actionCost: 1, ...place, ...options });
  let closed: Promise<void>;
  const close = () => (closed ??= service.close());
  onTestFinished(close);
  const post = (...texts) => service.send(texts.map(eventOf));
  return { ...service, close, post, api: client(service.url) };
}

async function postWithKey({ url }, key, body) {
  const headers = { Authorization: `Bearer ${tokenIn(url)}`, "Idempotency-Key": key };
  const response = await fetch(new URL("/api/events", url), { method: "POST", headers, body });
  return `${response.status} ${await response.text()}`;
}

test("an alarm keeps its events when its case comes back after being idle, also over a restart", async () => {
  const options = { store: freshStore(), idle: "10h" };
  const [first, unbroken] = [await monitoring(options), await monitoring({ idle: "10h" })];
  for (const { post } of [first, unbroken]) await post("1 A 0", "1 X 1", "2 A 20", "1 B 21");
  await first.close();
  const { post, api } = await monitoring(options);
  expect(await post("1 C 22")).toEqual(await unbroken.post("1 C 22"));
  const { events, alarm, restartedAfter } = await api("/api/case?case=1");
  expect([events.map(({ activity }) => activity).join(), alarm.prefix, restartedAfter]).toEqual([
    "A,Skip Check,B,C",
    2,
    2,
  ]);
});

test("a case opens with its unknown times unknown, and with the score that it was given", async () => {
  const { send, api } = await monitoring();
  const day = "2024-01-01T00:00:00Z";
  for (const times of [[null], [null, day, null], [day, null, day], ["1970-01-01T00:00:00Z"]]) {
    const id = times.map(String).join();
    const results = await send(times.map((time, at) => ({ case: id, activity: "ABC"[at], time })));
    const { events, assessment } = await api(`/api/case?case=${id}`);
    expect(events.map(({ time }) => time)).toEqual(times.map((time) => time && Date.parse(time)));
    expect(assessment.score).toBeCloseTo(results.at(-1).score, 6);
  }
});

test("right after a swap the lists have the new scores, also of cases that have ended", async () => {
  const [swapped, other] = [await monitoring({ closedBy: ["E"] }), await monitoring({ model: otherModel })];
  const open = Array.from({ length: 300 }, (_, at) => `open${at} A 3`);
  for (const { post } of [swapped, other]) await post(...open, "1 A 0", "1 X 1", "1 E 2");
  const scoreOf = async ({ api }, id) => (await api(`/api/case?case=${id}`)).assessment.score;
  const [ended, running] = [await scoreOf(other, "1"), await scoreOf(other, "open0")];
  swapped.swap(otherModel);
  expect((await swapped.api("/api/risks?show=alarms")).cases[0].score).toBeCloseTo(ended, 6);
  expect((await swapped.api("/api/risks?offset=200")).cases.at(-1).score).toBeCloseTo(running, 6);
  await until(async () => (await swapped.api("/api/risks")).outdated === 0);
});

test("a batch that repeats its key counts once and gets the same answer, also after a restart", async () => {
  const store = freshStore();
  const batch = `${linesOf("1 A 0", "1 X 1")}\n\n{`;
  const first = await monitoring({ store });
  const answer = await postWithKey(first, "k", batch);
  expect(answer).toMatch(/^200 .*"alarm":true.*"line":4/s);
  await first.close();
  const second = await monitoring({ store });
  expect(await postWithKey(second, "k", batch)).toBe(answer);
  expect(await postWithKey(second, "k", linesOf("1 B 2"))).toMatch(/^400 .*used for other events/);
  expect(await postWithKey(second, "k".repeat(256), batch)).toMatch(/^400 .*1 to 255/);
  expect(await postWithKey(second, "other", linesOf("1 B 2"))).toMatch(/"prefix":3/);
});

test("kept answers are bounded in bytes and in time", () => {
  const database = new Database(join(freshStore(), "monitor.db"), SCHEMA);
  onTestFinished(() => {
    vi.useRealTimers();
    database.close();
  });
  const keys = () => database.all("SELECT key FROM replies ORDER BY key").map(({ key }) => key);
  for (const key of "abcde") keepReply(database, key, "x".repeat(99), 300);
  expect(keys()).toEqual(["c", "d", "e"]);
  vi.setSystemTime(Date.now() + DAY);
  expect(keptReply(database, "e")).toBeUndefined();
  keepReply(database, "f", "x");
  expect(keys()).toEqual(["f"]);
});

test("an array is split into the elements that JSON has", () => {
  const posted = (text) => postedEvents(text, undefined, new EventReader(model));
  const values = [{ a: 'x\\"],{', b: [1, { c: "\\" }] }, 7, "a,b", [], null];
  expect(posted(JSON.stringify(values, undefined, 2)).lines.map((line) => JSON.parse(line))).toEqual(values);
  expect(posted(" [ ] ")).toEqual({ form: "array", lines: [], numbers: [] });
  for (const text of ["[1,]", '[{"a":1]', '["a\\]', "[1][2]"]) expect(() => posted(text), text).toThrow(/not JSON/);
});

test.runIf(THOROUGH)("millions of bad lines are refused in a small heap, posted or on standard input", async () => {
  const args = ["--max-old-space-size=96", BIN, "monitor", "--model", modelFile];
  const { api } = await listening(started(process.execPath, [...args, "--store", freshStore(), "--port", 0]));
  const rubbish = "x\n".repeat(8e6);
  for (const body of [`${linesOf("1 A 0")}\n${rubbish}`, `[${"{},".repeat(5e6)}{}]`])
    await expect(api("/api/events", body)).rejects.toThrow(/400 Nothing was taken: over 10,000 lines.* Line \d:/);
  expect((await api("/api/risks")).events).toBe(0);
  const { status, stderr } = finished(process.execPath, args, { input: rubbish, stdio: ["pipe", "ignore", "pipe"] });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/Line 1: .*Stopped, since/s)]);
});

test.runIf(THOROUGH && CHROMIUM)("the page lists every alarm, follows a swap, and sends a case again", async () => {
  const review = await reviewingTrained();
  const monitor = await monitoring({ review: review.url });
  await monitor.post(...Array.from({ length: 205 }, (_, at) => [`c${at} A ${at}`, `c${at} X ${at}`]).flat());
  const page = await opened(monitor.url);
  await page.getByRole("link", { name: "Alarms" }).click();
  await page.getByText("1 to 100 of 205 alarmed cases").waitFor();
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByText("101 to 200 of 205 alarmed cases").waitFor();
  await page.keyboard.press("k");
  await page.locator("tr[aria-current=true]", { hasText: "c105" }).waitFor();
  await page.keyboard.press("Enter");
  await page.getByRole("region", { name: "Alarm" }).waitFor();
  for (const sendings of [1, 2]) {
    await page.keyboard.press("s");
    const history = async () => (await review.api("/api/case?case=c105").catch(() => {}))?.history ?? [];
    await until(async () => (await history()).filter(({ action }) => action === "refer").length === sendings);
    await page.getByText("Sent.").waitFor();
    await review.decide("c105", "postpone");
  }
  const before = await page.textContent(".case");
  monitor.swap(otherModel);
  await until(async () => (await page.textContent(".case")) !== before);
});

test.runIf(REDIS)("on Redis a key holds for every monitor, and the oldest keys make room", async () => {
  const { url, redis } = await redisServer();
  const monitors = [await monitoring({ redis: url, partitions: 1 }), await monitoring({ redis: url })];
  const answers = await Promise.all(monitors.map((monitor) => postWithKey(monitor, "k", linesOf("1 A 0", "1 B 1"))));
  expect(answers).toEqual(new Array(2).fill('200 {"queued":true}\n{"queued":true}\n'));
  expect(await postWithKey(monitors[0], "k", linesOf("1 C 2"))).toMatch(/^400 .*used for other events/);
  await until(async () => (await redis.xlen("offpath:events:0")) === 0);
  expect(await redis.xlen("offpath:results")).toBe(2);
  expect(await redis.pttl("offpath:request:k")).toBeGreaterThan(0);
  await queuedOnce(await Streams.open(redis, {}), requestOf("next", ""), [], [], 1);
  expect(await redis.keys("offpath:request:*")).toEqual(["offpath:request:next"]);
  await Promise.all(monitors.map(({ close }) => close()));
});

test.runIf(THOROUGH && REDIS && CHROMIUM)(
  "over Redis the page shows an alarm, and is not called live while its monitor is frozen or Redis is gone",
  async () => {
    const { url, server } = await redisServer();
    const args = ["--model", modelFile, "--miss-cost", 2, "--action-cost", 1, "--redis", url, "--partitions", 2];
    const monitor = await served("monitor", ...args);
    onTestFinished(() => monitor.stop("SIGKILL"));
    await monitor.api("/api/events", ["calm A 0", "odd A 0", "odd X 1"].map(eventOf));
    await until(async () => (await monitor.api("/api/risks")).events === 3);
    const page = await opened(monitor.url);
    await page.locator("tr[aria-current=true]", { hasText: /odd.*alarm.*Skip Check/ }).waitFor();
    await page.getByText("Live", { exact: true }).waitFor();
    await page.keyboard.press("Enter");
    await page.locator("tr.chosen", { hasText: "Skip Check" }).waitFor();
    monitor.child.kill("SIGSTOP");
    await page.getByText("Not live").waitFor();
    monitor.child.kill("SIGCONT");
    await page.getByText("Live", { exact: true }).waitFor();
    await server.stop("SIGKILL");
    await page.getByText("Not live").waitFor();
  },
);
