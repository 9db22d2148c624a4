import type { Redis } from "ioredis";
import { type Command, inRuns } from "../backends/commands.ts";
import type { CaseRecord } from "../engine/running-case.ts";
import { MemoryJournal } from "./journal.ts";

/** Keeps a partition's events in memory, and gives the commands that make Redis agree. */
export class RedisJournal extends MemoryJournal {
  readonly records = "shared";
  readonly #eventsKey: string;
  readonly #casesKey: string;
  /** Since the last `takeCommands`. Null stands for a case that was forgotten. */
  readonly #cases = new Map<string, CaseRecord | null>();
  /** Of each case whose events changed: how many Redis has, and how many of those still hold. */
  readonly #stored = new Map<string, { readonly count: number; valid: number }>();

  constructor(eventsKey: string, casesKey: string) {
    super();
    this.#eventsKey = eventsKey;
    this.#casesKey = casesKey;
  }

  async load(redis: Redis): Promise<CaseRecord[]> {
    const [cases, events] = [await fieldsOf(redis, this.#casesKey), await fieldsOf(redis, this.#eventsKey)];
    return Array.from(cases.values(), (json) => {
      const record: CaseRecord = JSON.parse(json);
      for (let at = 0, line: string | undefined; ; at++) {
        line = events.get(eventField(record.id, at));
        if (line === undefined) return record;
        super.addEvent(record.id, line);
      }
    });
  }

  override addEvent(id: string, line: string): void {
    this.#storedOf(id);
    super.addEvent(id, line);
  }

  override dropEvents(id: string): void {
    this.#storedOf(id).valid = 0;
    super.dropEvents(id);
  }

  keep(record: CaseRecord): void {
    this.#cases.set(record.id, record);
  }

  forget(id: string): void {
    this.#cases.set(id, null);
  }

  /** For all changes since the last call. Events that came and went in between never reach Redis. */
  takeCommands(): Command[] {
    const [keptEvents, goneEvents, keptCases, goneCases]: string[][] = [[], [], [], []];
    for (const [id, { count, valid }] of this.#stored) {
      const lines = this.eventsOf(id);
      for (let at = valid; at < lines.length; at++) keptEvents.push(eventField(id, at), lines[at]);
      for (let at = lines.length; at < count; at++) goneEvents.push(eventField(id, at));
    }
    for (const [id, record] of this.#cases)
      if (record) keptCases.push(JSON.stringify(id), JSON.stringify(record));
      else goneCases.push(JSON.stringify(id));
    this.#stored.clear();
    this.#cases.clear();
    return [
      ...inRuns(["HSET", this.#eventsKey], keptEvents),
      ...inRuns(["HDEL", this.#eventsKey], goneEvents),
      ...inRuns(["HSET", this.#casesKey], keptCases),
      ...inRuns(["HDEL", this.#casesKey], goneCases),
    ];
  }

  #storedOf(id: string): { valid: number } {
    const known = this.#stored.get(id);
    if (known) return known;
    const count = this.eventsOf(id).length;
    const stored = { count, valid: count };
    this.#stored.set(id, stored);
    return stored;
  }
}

function eventField(id: string, at: number): string {
  return `[${JSON.stringify(id)},${at}]`;
}

async function fieldsOf(redis: Redis, key: string): Promise<Map<string, string>> {
  const fields = new Map<string, string>();
  for await (const flat of redis.hscanStream(key, { count: 5000 }))
    for (let at = 0; at < flat.length; at += 2) fields.set(flat[at], flat[at + 1]);
  return fields;
}
