import { randomUUID } from "node:crypto";
import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import type { MonitorContext } from "../engine/context.ts";
import { MemoryJournal } from "../engine/journal.ts";
import type { CaseRecord } from "../engine/running-case.ts";
import { Tracker } from "../engine/tracker.ts";
import { RedisRecords } from "../outcomes/redis-records.ts";
import { type Result, resultLine } from "../results.ts";
import type { Command, Streams } from "./streams.ts";

export const LEASE_MS = 5000;
const GROUP = "monitors";
const CONSUMER = "owner";
const BATCH = 500;
const KEPT = { results: 100_000, alarms: 1_000_000 };

type Entry = [id: string, fields: string[] | null];

/** Keeps events in memory, and notes the commands that make Redis agree. */
class MirroredJournal extends MemoryJournal {
  readonly commands: Command[] = [];
  readonly records = "shared";
  readonly #events: string;
  readonly #cases: string;

  constructor(events: string, cases: string) {
    super();
    this.#events = events;
    this.#cases = cases;
  }

  async load(streams: Streams): Promise<CaseRecord[]> {
    const fieldsOf = async (key: string): Promise<Map<string, string>> => {
      const fields = new Map<string, string>();
      for await (const flat of streams.redis.hscanStream(key, { count: 5000 }))
        for (let at = 0; at < flat.length; at += 2) fields.set(flat[at], flat[at + 1]);
      return fields;
    };
    const [cases, events] = [await fieldsOf(this.#cases), await fieldsOf(this.#events)];
    return Array.from(cases.values(), (json) => {
      const record: CaseRecord = JSON.parse(json);
      for (let at = 0, line: string | undefined; ; at++) {
        line = events.get(fieldOf(record.id, at));
        if (line === undefined) return record;
        super.addEvent(record.id, line);
      }
    });
  }

  override addEvent(id: string, line: string): void {
    this.commands.push(["HSET", this.#events, fieldOf(id, this.eventsOf(id).length), line]);
    super.addEvent(id, line);
  }

  override dropEvents(id: string): void {
    for (const at of this.eventsOf(id).keys()) this.commands.push(["HDEL", this.#events, fieldOf(id, at)]);
    super.dropEvents(id);
  }

  keep(record: CaseRecord): void {
    this.commands.push(["HSET", this.#cases, JSON.stringify(record.id), JSON.stringify(record)]);
  }

  forget(id: string): void {
    this.commands.push(["HDEL", this.#cases, JSON.stringify(id)]);
  }
}

function fieldOf(id: string, at: number): string {
  return JSON.stringify([id, at]);
}

/**
 * One partition, while this process holds its lease. Every read and write checks the lease in the same step, so a
 * monitor that was only asleep cannot take an event or raise an alarm after another has taken over.
 */
export class Partition {
  readonly number: number;
  /** Once its cases are loaded. */
  tracker?: Tracker;
  readonly #streams: Streams;
  readonly #lease = randomUUID();
  readonly #journal: MirroredJournal;

  constructor(streams: Streams, number: number) {
    this.number = number;
    this.#streams = streams;
    this.#journal = new MirroredJournal(this.#key("history"), this.#key("cases"));
  }

  async acquire(): Promise<boolean> {
    const [taken] = await this.#streams.evenIfFull([["SET", this.#key("owner"), this.#lease, "PX", LEASE_MS, "NX"]]);
    return taken !== null;
  }

  async load(context: MonitorContext): Promise<void> {
    const { redis, partitions } = this.#streams;
    await this.#whileOwned([["XGROUP", "CREATE", this.#key("events"), GROUP, "0", "MKSTREAM"]]).catch((error) => {
      if (!/\bBUSYGROUP\b/.test(error.message)) throw error;
    });
    // Finished entries are deleted, so all that are there are due, whoever made the group or read them before.
    await this.#whileOwned([["XGROUP", "SETID", this.#key("events"), GROUP, "0"]]);
    const tracker = new Tracker(context, this.#journal, 1 / partitions);
    const state = await redis.get(this.#key("state"));
    tracker.restore(state ? JSON.parse(state) : undefined, await this.#journal.load(this.#streams));
    tracker.checkReadable(context.model);
    tracker.checkOwned = (id) => {
      const right = this.#streams.partitionOf(id);
      if (right === this.number) return;
      const problem = `an event of case ${quoted(id)} is in the wrong partition, ${this.number}. Add it to ${right}.`;
      const fields = { case: id, partition: this.number, right };
      if (!context.counts.refused) context.notify(message("wrong-partition", `Refused: ${problem}`, fields));
      throw new InputError("wrong-partition", problem, fields);
    };
    const records = new RedisRecords(this.#streams, context.options);
    tracker.onAlarm = (alarm) => this.#journal.commands.push(...records.commandsToAdd(alarm));
    this.tracker = tracker;
  }

  async renew(): Promise<boolean> {
    return (await this.#whileOwned([])) !== null;
  }

  async release(): Promise<void> {
    this.tracker?.dispose();
    this.tracker = undefined;
    await this.#whileOwned([["DEL", this.#key("owner")]]);
  }

  /** Scores a batch. Its state, results, alarms and acknowledgements go to Redis as one. Null if the lease is lost. */
  async work(tracker: Tracker, context: MonitorContext): Promise<Result[] | null> {
    const events = this.#key("events");
    const replies = await this.#whileOwned([
      ["XREADGROUP", "GROUP", GROUP, CONSUMER, "COUNT", BATCH, "STREAMS", events, ">"],
    ]);
    if (!replies || tracker !== this.tracker) return null;
    const entries = (replies[1] as [string, Entry[]][] | null)?.[0][1] ?? [];
    if (!entries.length) return [];

    const given = entries.map(([, fields]) => eventIn(fields ?? []));
    const lines = await this.#streams.context.noted(given, context.scorer.reader, true);
    if (tracker !== this.tracker) return null;
    if (lines.some((line, at) => line !== given[at])) context.tellUnordered();
    const results = tracker.observe(lines);
    const outputs = results.flatMap((result, at): Command[] => {
      const fields = ["*", "result", resultLine(result).trimEnd(), "entry", `${this.number} ${entries[at][0]}`];
      const kinds = "alarm" in result && result.alarm ? (["results", "alarms"] as const) : (["results"] as const);
      return kinds.map((kind) => ["XADD", this.#streams.key(kind), "MAXLEN", "~", KEPT[kind], ...fields]);
    });
    const ids = entries.map(([id]) => id);
    const committed = await this.#whileOwned([
      ["SET", this.#key("state"), JSON.stringify(tracker.state)],
      ...this.#journal.commands.splice(0),
      ...outputs,
      ["XACK", events, GROUP, ...ids],
      ["XDEL", events, ...ids],
    ]);
    return committed && results;
  }

  /** Renewing the lease comes first and takes no memory, so a full Redis runs the rest too. */
  #whileOwned(commands: readonly Command[]): Promise<unknown[] | null> {
    return this.#streams.ifEqual(this.#key("owner"), this.#lease, [
      ["PEXPIRE", this.#key("owner"), LEASE_MS],
      ...commands,
    ]);
  }

  #key(kind: string): string {
    return this.#streams.key(kind, this.number);
  }
}

/** An entry is one field `event` with the JSON, or else has the event's own fields. */
function eventIn(fields: readonly string[]): string {
  if (fields.length === 2 && fields[0] === "event") return fields[1];
  return JSON.stringify(Object.fromEntries(fields.flatMap((name, at) => (at % 2 ? [] : [[name, fields[at + 1]]]))));
}
