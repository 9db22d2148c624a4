import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Monitor } from "../../src/index.ts";
import { REDIS } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { freshStore } from "../support/reviews.ts";
import { served, until } from "../support/servers.ts";
import { eventOf, model, modelFile } from "../support/streams.ts";
import { receiverWith, SECRET } from "./receiver.ts";

const EVENTS = ["1 A 0", "1 X 1", "2 A 1", "2 X 2"].map(eventOf);
const COSTS = ["--miss-cost", 2, "--action-cost", 1];

function expectSigned(requests, secret) {
  for (const { headers, body } of requests) {
    const content = `${JSON.parse(body).data.id}.${headers["webhook-timestamp"]}.${body}`;
    const signature = createHmac("sha256", Buffer.from(secret.slice("whsec_".length), "base64")).update(content);
    expect(headers["webhook-signature"]).toBe(`v1,${signature.digest("base64")}`);
    expect(headers["webhook-id"]).toBe(JSON.parse(body).data.id);
  }
}

test.each(["SQLite", ...(REDIS ? ["Redis"] : [])])("alarms and outcomes outlast a kill with %s", async (kind) => {
  const [receiver, store] = [await receiverWith(307), freshStore()];
  const shared = kind === "Redis" ? await redisServer() : undefined;
  const place = shared ? ["--redis", shared.url, "--partitions", 1] : ["--store", store];
  const start = () => served("monitor", "--model", modelFile, ...COSTS, ...place, "--webhook", receiver.url);
  const first = await start();
  await first.api("/api/events", EVENTS);
  await until(async () => (await first.api("/api/deliveries")).waiting.filter(({ fault }) => fault).length === 2);
  expect(await first.api.text("/metrics")).toContain('offpath_webhook_deliveries{state="pending"} 2');
  await first.api("/api/outcomes", { case: "1", outcome: "normal" });
  await first.stop("SIGKILL");

  receiver.status = 200;
  const second = await start();
  await until(async () => (await second.api("/api/deliveries")).pending === 0);
  const alarms = receiver.taken().map(({ body }) => JSON.parse(body).data);
  expect(alarms.map((alarm) => alarm.case).sort()).toEqual(["1", "2"]);
  expect(new Set(receiver.requests.map(({ path }) => path))).toEqual(new Set(["/alarms"]));
  const secret = shared
    ? await shared.redis.get("offpath:webhook-secret")
    : readFileSync(join(store, "webhook-secret"), "utf8").trim();
  expectSigned(receiver.requests, secret);
  expect(first.stdout + first.stderr + second.stdout + second.stderr).not.toContain(secret);

  expect((await second.api("/api/precision")).total).toMatchObject({ normal: 1, unanswered: 1, precision: 0 });
  const corrected = { alarmId: alarms.find((alarm) => alarm.case === "1").id, outcome: "deviant" };
  await second.api("/api/outcomes", [corrected, corrected, { case: "2", outcome: "normal" }]);
  expect((await second.api("/api/precision")).total).toEqual({
    alarms: 2,
    deviant: 1,
    normal: 1,
    unanswered: 0,
    precision: 0.5,
    interval: [expect.closeTo(0.0945, 3), expect.closeTo(0.9055, 3)],
  });
  expect(await second.api.text("/metrics")).toContain('offpath_alarm_precision{period="total",value="estimate"} 0.5');
  await second.stop("SIGKILL");
});

test("a monitor without a store delivers the alarms of the model and of controls before it closes", async () => {
  const [receiver, webhookSecret] = [await receiverWith(200), SECRET];
  const controls = "Skipped: Existence[Skip Check]";
  const monitor = new Monitor({ model, missCost: 2, actionCost: 1, controls, webhook: receiver.url, webhookSecret });
  monitor.pushAll(EVENTS);
  expect(await monitor.close()).toEqual({ delivered: 4, undelivered: 0 });
  expect(receiver.taken().filter(({ body }) => JSON.parse(body).data.control === "Skipped")).toHaveLength(2);
  expectSigned(receiver.requests, webhookSecret);

  const manual = readFileSync(new URL("../../docs/monitoring.md", import.meta.url), "utf8");
  const { isGenuine } = await import(`data:text/javascript,${encodeURIComponent(/```js\s(.*?)```/s.exec(manual)[1])}`);
  const [{ headers, body }] = receiver.requests;
  expect([body, `${body} `].map((sent) => isGenuine(headers, sent, webhookSecret))).toEqual([true, false]);
});
