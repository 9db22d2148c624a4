import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inRuns, runIfEqual } from "../../src/monitor/backends/commands.ts";
import { SCHEMA } from "../../src/monitor/backends/sqlite-backend.ts";
import { RedisJournal } from "../../src/monitor/journals/redis-journal.ts";
import { SqliteJournal } from "../../src/monitor/journals/sqlite-journal.ts";
import { Database } from "../../src/serve/database.ts";
import { REDIS } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { freshStore } from "../support/reviews.ts";

const IDS = ["a", 'b"\0\x1e', "__proto__"];
const change = fc.tuple(fc.constantFrom("add", "add", "drop", "keep", "forget"), fc.constantFrom(...IDS));
const [batches] = fc.sample(fc.array(fc.array(change, { maxLength: 6 }), { minLength: 60, maxLength: 60 }), {
  seed: 1,
  numRuns: 1,
});

/** Makes the changes to a journal, and the same to plain maps. */
function applier() {
  const expected = { events: new Map(IDS.map((id) => [id, []])), cases: new Map() };
  let turn = 0;
  const apply = (journal, batch) => {
    for (const [kind, id] of batch) {
      const [line, record] = [`{"turn":\n${++turn},"é":1e999}`, { id, turn }];
      if (kind === "add") {
        journal.addEvent(id, line);
        expected.events.get(id).push(line);
      } else if (kind === "drop") {
        journal.dropEvents(id);
        expected.events.set(id, []);
      } else if (kind === "keep") {
        journal.keep(record);
        expected.cases.set(id, record);
      } else {
        journal.dropEvents(id);
        journal.forget(id);
        expected.events.set(id, []);
        expected.cases.delete(id);
      }
    }
  };
  return { expected, apply };
}

const byId = (cases) => new Map(cases.map((record) => [record.id, record]));

test("a store gives back what was saved, whether or not its batches were merged before a crash", () => {
  const database = new Database(join(freshStore(), "monitor.db"), SCHEMA);
  const { expected, apply } = applier();
  const records = new Map();
  let journal = new SqliteJournal(database);
  for (const [at, batch] of batches.entries()) {
    database.write(() => {
      apply(journal, batch);
      const [key, record] = [IDS[at % 3], at % 4 ? { until: at } : undefined];
      records.set(key, record);
      journal.records.onChange("party", key, record);
      journal.save();
      if (at % 7 === 0) journal.merge();
    });
    const restarted = new SqliteJournal(database);
    expect(byId(restarted.storedCases())).toEqual(expected.cases);
    for (const id of IDS) {
      expect([journal.eventsOf(id), restarted.eventsOf(id)]).toEqual([
        expected.events.get(id),
        expected.events.get(id),
      ]);
      expect(restarted.records.get("party", id)).toEqual(records.get(id));
    }
    if (at % 5 === 0) journal = restarted;
  }
  database.close();
});

test("a store merges its batches by itself, also across a restart", () => {
  const database = new Database(join(freshStore(), "monitor.db"), SCHEMA);
  const lines = Array.from({ length: 2500 }, (_, at) => `${at}`);
  for (const part of [lines.slice(0, 1500), lines.slice(1500)]) {
    const journal = new SqliteJournal(database);
    database.write(() => {
      for (const line of part) {
        journal.addEvent("a", line);
        journal.save();
      }
    });
  }
  expect(database.all("SELECT id FROM batches").length).toBeLessThan(1000);
  expect(new SqliteJournal(database).eventsOf("a")).toEqual(lines);
  database.close();
});

test.runIf(REDIS)("Redis gives back what was saved, and keeps nothing else", async () => {
  const { redis } = await redisServer();
  const { expected, apply } = applier();
  const journal = new RedisJournal("events", "cases");
  for (const batch of batches) {
    apply(journal, batch);
    await runIfEqual(redis, "absent", "", journal.takeCommands());
    const restarted = new RedisJournal("events", "cases");
    expect(byId(await restarted.load(redis))).toEqual(expected.cases);
    for (const id of expected.cases.keys()) expect(restarted.eventsOf(id)).toEqual(expected.events.get(id));
    expect(await redis.hlen("events")).toBe([...expected.events.values()].flat().length);
  }
  // More words than Lua passes to one call.
  const pairs = Array.from({ length: 4501 }, (_, at) => [`field ${at}`, `${at}`]);
  await runIfEqual(redis, "absent", "", inRuns(["HSET", "many"], pairs.flat()));
  expect(await redis.hgetall("many")).toEqual(Object.fromEntries(pairs));
});
