import { randomUUID } from "node:crypto";
import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import type { MonitorContext } from "../engine/context.ts";
import { Tracker } from "../engine/tracker.ts";
import { RedisJournal } from "../journals/redis-journal.ts";
import { RedisRecords } from "../outcomes/redis-records.ts";
import { type Result, resultLine } from "../results.ts";
import { type Command, inRuns } from "./commands.ts";
import type { Streams } from "./streams.ts";

export const LEASE_MS = 5000;
const GROUP = "monitors";
const CONSUMER = "owner";
/** Scoring a batch holds up the renewal of leases, so its size follows the time that the one before took. */
const BATCH = { first: 500, most: 2000, milliseconds: 250, characters: 16 << 20 };
const KEPT = { results: 100_000, alarms: 1_000_000 };

type Entry = [id: string, fields: string[] | null];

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
  readonly #journal: RedisJournal;
  /** For the alarms of the batch at hand. */
  readonly #alarmCommands: Command[] = [];
  #batchSize = BATCH.first;

  constructor(streams: Streams, number: number) {
    this.number = number;
    this.#streams = streams;
    this.#journal = new RedisJournal(this.#key("history"), this.#key("cases"));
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
    // An older offpath leaves the entries that it was reading when it died as pending.
    await this.#whileOwned([["XGROUP", "DELCONSUMER", this.#key("events"), GROUP, CONSUMER]]);
    const tracker = new Tracker(context, this.#journal, 1 / partitions);
    const state = await redis.get(this.#key("state"));
    tracker.restore(state ? JSON.parse(state) : undefined, await this.#journal.load(redis));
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
    tracker.onAlarm = (alarm) => this.#alarmCommands.push(...records.commandsToAdd(alarm));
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

  /** Scores a batch. Its state, results, alarms and removal go to Redis as one. Null if the lease is lost. */
  async work(tracker: Tracker, context: MonitorContext): Promise<Result[] | null> {
    const events = this.#key("events");
    const replies = await this.#whileOwned([
      // Finished entries are deleted, so all that are there are due, whoever made the group or read them before.
      ["XGROUP", "SETID", events, GROUP, "0"],
      ["XREADGROUP", "GROUP", GROUP, CONSUMER, "COUNT", this.#batchSize, "NOACK", "STREAMS", events, ">"],
    ]);
    if (!replies || tracker !== this.tracker) return null;
    const entries = (replies[2] as [string, Entry[]][] | null)?.[0][1] ?? [];
    if (!entries.length) return [];

    const given: string[] = [];
    for (let characters = 0; given.length < entries.length && characters < BATCH.characters; ) {
      given.push(eventIn(entries[given.length][1] ?? []));
      characters += given[given.length - 1].length;
    }
    const joined = context.withJoins(given);
    const lines = await this.#streams.context.noted(joined, context.scorer.reader, true);
    if (tracker !== this.tracker) return null;
    if (lines.some((line, at) => line !== joined[at])) context.tellUnordered();
    const began = performance.now();
    const results = tracker.observe(lines);
    const fitting = Math.ceil((lines.length * BATCH.milliseconds) / (performance.now() - began));
    this.#batchSize = Math.min(fitting, BATCH.most);
    const outputs: Record<keyof typeof KEPT, string[]> = { results: [], alarms: [] };
    for (const [at, result] of results.entries()) {
      const fields = [resultLine(result).trimEnd(), "entry", `${this.number} ${entries[at][0]}`];
      outputs.results.push(...fields);
      if ("alarm" in result && result.alarm) outputs.alarms.push(...fields);
    }
    const committed = await this.#whileOwned([
      ["SET", this.#key("state"), JSON.stringify(tracker.state)],
      ...this.#journal.takeCommands(),
      ...this.#alarmCommands.splice(0),
      ...(["results", "alarms"] as const).flatMap((kind) => [
        ...inRuns(["XADD", this.#streams.key(kind), "*", "result"], outputs[kind], 3),
        ["XTRIM", this.#streams.key(kind), "MAXLEN", "~", KEPT[kind]],
      ]),
      ["XTRIM", events, "MINID", idAfter(entries[given.length - 1][0])],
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

function idAfter(id: string): string {
  const [time, sequence] = id.split("-");
  return `${time}-${BigInt(sequence) + 1n}`;
}

/** An entry is one field `event` with the JSON, or else has the event's own fields. */
function eventIn(fields: readonly string[]): string {
  if (fields.length === 2 && fields[0] === "event") return fields[1];
  return JSON.stringify(Object.fromEntries(fields.flatMap((name, at) => (at % 2 ? [] : [[name, fields[at + 1]]]))));
}
