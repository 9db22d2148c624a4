import { expect, onTestFinished, test } from "vitest";
import { serveMonitor } from "../../src/index.ts";
import { opened } from "../support/browser.ts";
import { CHROMIUM, REDIS } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { freshStore } from "../support/reviews.ts";
import { client, until } from "../support/servers.ts";
import { eventOf, model } from "../support/streams.ts";
import { receiverWith } from "./receiver.ts";

async function monitoring(options = {}) {
  const store = options.redis ? undefined : freshStore();
  const service = await serveMonitor({ model, missCost: 2, actionCost: 1, store, port: 0, ...options });
  return { service, api: client(service.url) };
}

/** A case that alarms so many days after Monday 1 January 2024, and closes. */
const alarmed = (id, day) => ["A", "X", "E"].map((step, at) => eventOf(`${id} ${step} ${24 * day + at}`));

test.each(["SQLite", ...(REDIS ? ["Redis"] : [])])(
  "%s counts outcomes by period, also of forgotten cases",
  async (kind) => {
    const shared = kind === "Redis" && { redis: (await redisServer()).url, partitions: 1 };
    const { service, api } = await monitoring({ closedBy: ["E"], maxCases: 1, ...shared });
    try {
      await service.send(Object.entries({ a: 0, ab: 6, c: 7, d: 31, e: 36 }).flatMap(([id, day]) => alarmed(id, day)));
      await until(async () => (await service.precision()).total.alarms === 5);
      await expect(api("/api/case?case=a")).rejects.toThrow(/^404/);
      const given = Object.entries({ ab: "normal", a: "deviant", c: "deviant", d: "normal", e: "normal", z: "normal" });
      const receipt = await api(
        "/api/outcomes",
        given.map(([id, outcome]) => ({ case: id, outcome })),
      );
      expect(receipt).toEqual({ recorded: 5, unknown: [{ case: "z", outcome: "normal" }] });
      await service.recordOutcomes({ case: "e", outcome: null });

      const rows = async (by) =>
        (await api(`/api/precision?by=${by}`)).periods.map((one) => [
          one.from,
          one.alarms,
          one.unanswered,
          one.precision,
        ]);
      expect(await rows("week")).toEqual([
        ["2024-01-01", 2, 0, 0.5],
        ["2024-01-08", 1, 0, 1],
        ["2024-01-29", 1, 0, 0],
        ["2024-02-05", 1, 1, null],
      ]);
      expect(await rows("month")).toEqual([
        ["2024-01-01", 3, 0, 2 / 3],
        ["2024-02-01", 2, 1, 0],
      ]);
      expect(await service.precision()).toMatchObject({ by: "day", recent: { alarms: 3, deviant: 1, normal: 1 } });
    } finally {
      await service.close();
    }
  },
);

test("a bad outcome is named, and nothing of its list is stored", async () => {
  const { service, api } = await monitoring();
  onTestFinished(service.close);
  await service.send(alarmed("a", 0));
  const good = { case: "a", outcome: "deviant" };
  for (const [body, said] of [
    [[good, { case: "a", outcome: "fraud" }], /^400 Outcome 2: outcome must be "deviant", "normal" or null/],
    [{ outcome: "normal" }, /^400 .*either alarmId or case/],
    [{ ...good, alarmId: "1" }, /^400 .*either alarmId or case/],
    [{ ...good, label: 1 }, /^400 .*label/],
    ["null", /^400 /],
    ["{", /^400 /],
    [Array(10_001).fill(good), /^400 Send at most 10,000/],
    [{ alarmId: "nope", outcome: "normal" }, /^404 .*no alarm with the id "nope"/],
  ])
    await expect(api("/api/outcomes", body)).rejects.toThrow(said);
  await expect(api("/api/precision?by=year")).rejects.toThrow(/^400 /);
  await expect(api("/api/deliveries/retry", {})).rejects.toThrow(/^400 .*no webhook/);
  expect((await service.precision()).total).toMatchObject({ unanswered: 1, precision: null, interval: null });
});

test.runIf(CHROMIUM)("the page takes outcomes, shows the precision, and retries deliveries", async () => {
  const receiver = await receiverWith(410);
  const { service } = await monitoring({ webhook: receiver.url, controls: "<i>Skipped: Existence[Skip Check]" });
  onTestFinished(service.close);
  await service.send(alarmed("a", 0));
  const page = await opened(service.url);
  await page.getByRole("link", { name: "Alarms" }).click();
  const ofControl = page.locator(".alarm-line", { hasText: "for the control <i>Skipped" });
  await ofControl.getByRole("button", { name: "Normal" }).click();
  await ofControl.getByRole("button", { name: "Normal", pressed: true }).waitFor();
  await page.getByRole("link", { name: "Precision" }).click();
  await page.locator(".figures", { hasText: /^0% \(0% to 79%\).*1unanswered, of 2/ }).waitFor();

  await page.getByRole("link", { name: "Deliveries" }).click();
  await page.getByRole("link", { name: "a", exact: true }).first().click();
  const card = page.getByRole("region", { name: "Alarm: <i>Skipped" });
  await card.waitFor();
  await page.keyboard.press("d");
  await card.getByRole("button", { name: "Deviant", pressed: true }).click();
  await card.getByRole("button", { name: "Deviant", pressed: false }).waitFor();
  expect((await service.precision()).total).toMatchObject({ deviant: 1, normal: 0, unanswered: 1 });

  await page.keyboard.press("Escape");
  receiver.status = 200;
  await page.getByRole("button", { name: "Retry all now" }).click();
  await until(() => receiver.taken().length === 2);
});
