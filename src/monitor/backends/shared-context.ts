import { hash } from "node:crypto";
import type { Redis } from "ioredis";
import { isTelling, type Note } from "../../context/flags.ts";
import { type Kept, MOST_RECORDS, type Records, recordAt } from "../../context/records.ts";
import { InputError } from "../../core/errors.ts";
import { DAY } from "../../log/time-units.ts";
import type { EventReader } from "../input/event-reader.ts";
import { hasNote, withNote } from "../input/notes.ts";
import { recordOf } from "../input/record.ts";
import type { Arrival, StreamContext } from "../input/stream-context.ts";
import { type Command, inRuns } from "./commands.ts";
import { FetchedRecords } from "./fetched-records.ts";

/** What this needs of a stream's keys. */
interface Keys {
  readonly redis: Redis;
  key(kind: string): string;
  ifEqual(key: string, value: string, commands: readonly Command[]): Promise<unknown[] | null>;
}

const BATCH = 500;
/** An event that is sent again within this much of the stream's time gets the note that it got before. */
const NOTE_KEPT = 60 * DAY;

/**
 * Cases of one party lie in many partitions, which are scored in no common order. So events get their notes before they
 * are queued, from records that all monitors share. A batch is worked out again if another monitor wrote in between.
 */
export class SharedContext {
  readonly #keys: Keys;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(keys: Keys) {
    this.#keys = keys;
  }

  /** The lines with their notes. Those that cannot be read stay as they are, and with `keepsNotes` those that have one. */
  noted(lines: readonly string[], reader: EventReader, keepsNotes = false): Promise<readonly string[]> {
    const { across } = reader;
    if (!across || (keepsNotes && lines.every(hasNote))) return Promise.resolve(lines);
    const noted = this.#turn.then(async () => {
      const result = [...lines];
      const due = lines.flatMap((line, at) => {
        if (keepsNotes && hasNote(line)) return [];
        try {
          const record = recordOf(line);
          reader.read(record);
          return [{ at, line, arrival: reader.arrivalIn(record) }];
        } catch (error) {
          if (error instanceof InputError) return [];
          throw error;
        }
      });
      for (let from = 0; from < due.length; from += BATCH) {
        const batch = due.slice(from, from + BATCH);
        let notes: (Note | undefined)[] | undefined;
        while (!notes) notes = await this.#attempt(across, batch);
        for (const [place, { at, line }] of batch.entries()) result[at] = withNote(line, notes[place]);
      }
      return result;
    });
    this.#turn = noted.catch(() => {});
    return noted;
  }

  /** Nothing if another monitor wrote first. */
  async #attempt(
    across: StreamContext,
    batch: readonly { readonly line: string; readonly arrival?: Arrival }[],
  ): Promise<(Note | undefined)[] | undefined> {
    const { redis } = this.#keys;
    const [versionKey, recordsKey, endsKey, absent] = ["context-version", "context", "context-ends", "absent"].map(
      (kind) => this.#keys.key(kind),
    );
    const version = (await redis.get(versionKey)) ?? "";
    const records = new FetchedRecords();
    const digests = batch.map(({ line }) => hash("sha256", line, "base64").slice(0, 22));
    let notes: (Note | undefined)[];
    // Which records a batch needs depends on other records, so it is run until it misses none.
    do notes = batch.map(({ arrival }, at) => arrival && notedOnce(across, records, arrival, digests[at]));
    while (await records.fetchMissed((fields) => redis.hmget(recordsKey, ...fields)));

    const [writes, earlier] = version ? version.split(" ").map(Number) : [0, 0];
    const earliest = Math.min(Number.MAX_VALUE, ...batch.map(({ arrival }) => arrival?.time ?? Infinity));
    // It takes two batches to move the time on, so that a wrong date far ahead clears nothing.
    const dropped = await this.#surplus(endsKey, Math.min(earlier, earliest), 2 * records.changed.size);
    const [texts, ends]: (string | number)[][] = [[], []];
    for (const [field, record] of records.changed) {
      texts.push(field, JSON.stringify(record));
      ends.push(record.until, field);
    }
    const committed = await this.#keys.ifEqual(versionKey, version, [
      // A deletion comes first, so that a full Redis runs the rest too and can be drained.
      ["DEL", absent],
      ["SET", versionKey, `${writes + 1} ${earliest}`],
      ...inRuns(["HDEL", recordsKey], dropped),
      ...inRuns(["ZREM", endsKey], dropped),
      ...inRuns(["HSET", recordsKey], texts),
      ...inRuns(["ZADD", endsKey], ends),
    ]);
    return committed ? notes : undefined;
  }

  /** Up to `most` records that have expired, or that expire first if there are too many. */
  async #surplus(endsKey: string, time: number, most: number): Promise<string[]> {
    const { redis } = this.#keys;
    const [expired, all] = await Promise.all([redis.zcount(endsKey, "-inf", `(${time}`), redis.zcard(endsKey)]);
    const count = Math.min(most, Math.max(expired, all - MOST_RECORDS));
    return count ? redis.zrangebyscore(endsKey, "-inf", "+inf", "LIMIT", 0, count) : [];
  }
}

/** The records change before the event is queued, so a failure between the two must not cost it its note. */
function notedOnce(across: StreamContext, records: Records, arrival: Arrival, digest: string): Note | undefined {
  const earlier = recordAt<Kept & { note: Note }>(records, "note", digest, arrival.time);
  if (earlier) return earlier.note;
  const note = across.take(records, arrival);
  const kept = { until: arrival.time + NOTE_KEPT, note };
  if (isTelling(note)) records.set("note", digest, kept);
  return note;
}
