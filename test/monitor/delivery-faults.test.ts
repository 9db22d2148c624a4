import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Monitor, serveMonitor } from "../../src/index.ts";
import { Streams } from "../../src/monitor/backends/streams.ts";
import { MemoryOutbox } from "../../src/monitor/delivery/memory-outbox.ts";
import { RedisOutbox } from "../../src/monitor/delivery/redis-outbox.ts";
import { Webhook } from "../../src/monitor/delivery/webhook.ts";
import { BIN, file } from "../support/files.ts";
import { REDIS } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { freshStore } from "../support/reviews.ts";
import { client, started, until } from "../support/servers.ts";
import { eventOf, model, modelFile } from "../support/streams.ts";
import { receiverWith, SECRET } from "./receiver.ts";

const EVENTS = ["1 A 0", "1 X 1"].map(eventOf);
const OPTIONS = { model, missCost: 2, actionCost: 1, webhookSecret: SECRET };
const DELIVERY = { id: "a", case: "1", body: "{}", attempts: 0, due: 0 };
const withPassword = (url) => `${url.replace("//", "//hidden-user:hidden%40word@")}/hidden-path?token=hidden-token`;

/** A service that has raised one alarm, and has had one answer to it. */
async function afterOneAttempt(webhook) {
  const notices = [];
  const onNotice = (text, notice) => notices.push({ text, ...notice });
  const service = await serveMonitor({ ...OPTIONS, webhook, onNotice, store: freshStore(), port: 0 });
  onTestFinished(service.close);
  await service.send(EVENTS);
  const waiting = async () => (await service.deliveries()).waiting[0];
  await until(async () => (await waiting()).attempts);
  return { service, api: client(service.url), notices, waiting };
}

/** Gives a function that puts the clock forward by so many seconds. */
function movableClock() {
  const realNow = Date.now;
  let ahead = 0;
  const spy = vi.spyOn(Date, "now").mockImplementation(() => realNow() + ahead);
  onTestFinished(() => spy.mockRestore());
  return (seconds) => (ahead += 1000 * seconds);
}

test("410 stops the sending until a retry, and only the host of the URL is ever shown", async () => {
  const receiver = await receiverWith(410);
  const { service, api, notices } = await afterOneAttempt(withPassword(receiver.url));
  movableClock()(10);
  await service.send(["2 A 1", "2 X 2"].map(eventOf));
  await setTimeout(250);
  expect(receiver.requests).toHaveLength(1);
  expect(await api("/api/deliveries")).toMatchObject({ gone: true, pending: 2, failed: 0 });
  const shown = await Promise.all(["/api/risks", "/api/deliveries", "/metrics"].map((path) => api.text(path)));
  expect(shown[0]).toContain("410 Gone");
  expect(notices.map(({ code }) => code)).toContain("webhook-gone");
  expect(JSON.stringify([shown, notices])).not.toMatch(/hidden|whsec/);

  receiver.status = 200;
  await api("/api/deliveries/retry", {});
  await until(async () => (await service.deliveries()).delivered === 2);
  expect(receiver.requests[0]).toMatchObject({
    path: "/alarms/hidden-path?token=hidden-token",
    headers: { authorization: `Basic ${btoa("hidden-user:hidden@word")}` },
  });
});

test("Retry-After holds back new alarms too, and a retry uses up no attempts", async () => {
  const receiver = await receiverWith(429, { "retry-after": "120" });
  const { service, waiting } = await afterOneAttempt(receiver.url);
  expect((Date.parse((await waiting()).nextAttempt) - Date.now()) / 1000).toBeCloseTo(120, -1);
  await service.retryDeliveries();
  await until(async () => receiver.requests.length === 2 && (await waiting()).attempts);
  expect((await waiting()).attempts).toBe(1);

  const skip = movableClock();
  receiver.status = 200;
  await service.send(["2 A 1", "2 X 2"].map(eventOf));
  skip(60);
  await setTimeout(250);
  expect(receiver.taken()).toHaveLength(0);
  skip(61);
  await until(() => receiver.taken().length === 2);
});

test("an alarm fails after twelve attempts, and is kept for a retry", async () => {
  const receiver = await receiverWith(500);
  const { service, api, waiting } = await afterOneAttempt(receiver.url);
  const skip = movableClock();
  for (let attempts = 2; attempts <= 12; attempts++) {
    skip(30 * 3600);
    await until(async () => (await waiting()).attempts >= attempts);
  }
  expect(await service.deliveries()).toMatchObject({ pending: 0, failed: 1, waiting: [{ nextAttempt: null }] });
  expect(receiver.requests.map(({ body }) => body)).toEqual(Array(12).fill(receiver.requests[0].body));
  receiver.status = 200;
  await api("/api/deliveries/retry", {});
  await until(async () => !(await waiting()));
  expect(receiver.taken()).toHaveLength(1);
});

test.runIf(REDIS)("on Redis, a retry takes in the failed deliveries and those that wait", async () => {
  const { redis } = await redisServer();
  const outbox = new RedisOutbox(await Streams.open(redis, {}));
  for (const [id, due] of Object.entries({ failed: null, later: 9000 }))
    for (const command of outbox.commandsToAdd({ ...DELIVERY, id, due, attempts: 5 })) await redis.call(...command);
  expect([await outbox.backlog(), await outbox.claim(9, 1000, 2000)]).toEqual([{ pending: 1, failed: 1 }, []]);
  await outbox.makeDue(1000);
  expect((await outbox.claim(9, 1000, 2000)).map(({ id, attempts }) => `${id} ${attempts}`)).toEqual([
    "failed 0",
    "later 0",
  ]);
  expect(await outbox.claim(9, 1500, 2500)).toEqual([]);
});

test("a silent receiver times out, and holds up neither scoring nor the end", async () => {
  const receiver = await receiverWith(0);
  expect((await new Webhook(receiver.url, [], 50).post(DELIVERY)).fault).toMatch(/did not answer/);
  const monitor = new Monitor({ ...OPTIONS, webhook: receiver.url });
  for (let id = 0; id < 40; id++) monitor.pushAll([`${id} A 0`, `${id} X 1`].map(eventOf));
  await until(() => receiver.requests.length > 16);
  expect(await monitor.close(0)).toEqual({ delivered: 0, undelivered: 40 });
  expect(receiver.requests).toHaveLength(1 + 16);
});

test("without a store, alarms past the room in memory count as failed", async () => {
  const outbox = new MemoryOutbox(4);
  expect(["a", "b", "c"].map((id) => outbox.add({ ...DELIVERY, id }))).toEqual([true, true, false]);
  await outbox.settle([DELIVERY], []);
  expect(outbox.add({ ...DELIVERY, id: "d" })).toBe(true);
  expect(await outbox.backlog()).toEqual({ pending: 2, failed: 1 });
});

test.each([
  [200, "standard input", 0, /with 1 alarm\..* Controls raised 1 more alarm\.\nThe webhook took 2 alarms\./],
  [410, "a replay", 1, /did not take 2 of 2 alarms\. They are in the output/],
])("with %i from the webhook, %s ends with status %i", async (status, input, code, said) => {
  const receiver = await receiverWith(status);
  const log = file(`case,activity,time\n${EVENTS.map((one) => `1,${one.activity},${one.time}\n`).join("")}`, "log.csv");
  const flags = [
    ...["--model", modelFile, "--miss-cost", 2, "--action-cost", 1, "--webhook", withPassword(receiver.url)],
    ...["--controls", file("Skipped: Existence[Skip Check]", "controls.txt")],
    ...(input === "a replay"
      ? ["--replay", log, "--ignore", "resource", "--ignore", "cost", "--ignore", "region"]
      : []),
  ];
  const env = { ...process.env, OFFPATH_WEBHOOK_SECRET: SECRET };
  const run = started(process.execPath, [BIN, "monitor", ...flags], { env });
  run.child.stdin.end(EVENTS.map((event) => JSON.stringify(event)).join("\n"));
  expect([await run.ended, run.stderr]).toEqual([code, expect.stringMatching(said)]);
  expect(run.stdout).toContain('"alarm":true');
  expect(run.stdout + run.stderr).not.toMatch(/hidden|whsec/);
});

test.each([
  [{ webhook: "" }, "not-a-webhook-url"],
  [{ webhook: "ftp://user:hidden@localhost/" }, "not-a-webhook-url"],
  [{ webhook: "http://user:hidden@" }, "not-a-webhook-url"],
  [{ webhookSecret: "hidden" }, "bad-webhook-secret"],
  [{ webhookSecret: `${SECRET} whsec_hidden` }, "bad-webhook-secret"],
  [{ webhook: undefined }, "option-needs-other"],
])("%j is refused before a store is made, and is not repeated", async (wrong, code) => {
  const store = `${freshStore()}/inner`;
  const { url } = await receiverWith(200);
  const error = await serveMonitor({ ...OPTIONS, webhook: url, ...wrong, store, port: 0 }).catch((error) => error);
  expect([error.code, existsSync(store)]).toEqual([code, false]);
  expect(error.message + JSON.stringify(error.fields)).not.toContain("hidden");
});

test("a monitor without a store needs a secret", async () => {
  const { url } = await receiverWith(200);
  expect(() => new Monitor({ model, webhook: url })).toThrow(/Set OFFPATH_WEBHOOK_SECRET/);
});
