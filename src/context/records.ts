/** A running statistic, as plain data. It counts as absent at any time after `until`. */
export interface Kept {
  until: number;
}

export const TABLES = [
  "case",
  "note",
  "stream",
  "party",
  "amount",
  "reference",
  "band",
  "account",
  "from",
  "to",
  "latest",
  "open",
] as const;
export type Table = (typeof TABLES)[number];

/** Where running statistics are kept by key. A record that was changed must be set again. */
export interface Records {
  get(table: Table, key: string): Kept | undefined;
  set(table: Table, key: string, record: Kept): void;
}

export function recordAt<Record extends Kept>(
  records: Records,
  table: Table,
  key: string,
  time: number,
): Record | undefined {
  const record = records.get(table, key);
  return record && time <= record.until ? (record as Record) : undefined;
}

/** A monitor keeps no more records. Beyond that, it drops those that would expire first. */
export const MOST_RECORDS = 2_000_000;
const FIRST_SWEEP = 4096;
/** The time of a sweep is the earliest of so many, so that a wrong date far ahead clears nothing. */
const TIMES_HEARD = 100;

/** Records in memory, from which the expired ones are swept whenever their number has doubled. */
export class MemoryRecords implements Records {
  /** Hears of each record that is set, and of each that is dropped. */
  onChange?: (table: Table, key: string, record?: Kept) => void;
  readonly #tables = Object.fromEntries(TABLES.map((table) => [table, new Map()])) as Record<Table, Map<string, Kept>>;
  readonly #most: number;
  #sweepAt = FIRST_SWEEP;
  #heard = 0;
  #earliest = Infinity;
  /** The record that was got last. Most are changed in place and set again, which then takes no second search. */
  #got?: Kept;

  constructor(most = Infinity) {
    this.#most = most;
  }

  get size(): number {
    let total = 0;
    for (const table of TABLES) total += this.#tables[table].size;
    return total;
  }

  get(table: Table, key: string): Kept | undefined {
    this.#got = this.#tables[table].get(key);
    return this.#got;
  }

  set(table: Table, key: string, record: Kept): void {
    if (record !== this.#got) this.#tables[table].set(key, record);
    this.#got = undefined;
    this.onChange?.(table, key, record);
  }

  /** Takes the time of an event. */
  advance(time: number): void {
    if (time < this.#earliest) this.#earliest = time;
    if (++this.#heard % TIMES_HEARD) return;
    if (this.size >= Math.min(this.#sweepAt, this.#most)) {
      this.#dropBefore(this.#earliest);
      if (this.size > 0.9 * this.#most) this.#dropSoonest(Math.ceil(this.size - 0.8 * this.#most));
      this.#sweepAt = Math.max(FIRST_SWEEP, 2 * this.size);
    }
    this.#earliest = Infinity;
  }

  #dropSoonest(count: number): void {
    const ends = Object.values(this.#tables).flatMap((records) => Array.from(records.values(), ({ until }) => until));
    this.#dropBefore(Float64Array.from(ends).sort()[count - 1] + 1);
  }

  #dropBefore(time: number): void {
    this.#got = undefined;
    for (const table of TABLES) {
      const records = this.#tables[table];
      records.forEach(({ until }, key) => {
        if (until >= time) return;
        records.delete(key);
        this.onChange?.(table, key);
      });
    }
  }
}
