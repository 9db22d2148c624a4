import { type Kept, type Records, TABLES, type Table } from "../../context/records.ts";

/** A record's field in the hash, its text there once it is fetched, and its value in the latest run that used it. */
interface Slot {
  readonly field: string;
  json?: string | null;
  run: number;
  record?: Kept;
}

/** Records as far as they have been fetched from a Redis hash. One that has not counts as absent, and is noted. */
export class FetchedRecords implements Records {
  /** By field, in this run. */
  readonly changed = new Map<string, Kept>();
  readonly #slots = Object.fromEntries(TABLES.map((table) => [table, new Map()])) as Record<Table, Map<string, Slot>>;
  #missed: Slot[] = [];
  #run = 0;

  get(table: Table, key: string): Kept | undefined {
    const slot = this.#slotOf(table, key);
    if (slot.run === this.#run) return slot.record;
    if (slot.json === undefined) this.#missed.push(slot);
    slot.run = this.#run;
    slot.record = slot.json ? JSON.parse(slot.json) : undefined;
    return slot.record;
  }

  set(table: Table, key: string, record: Kept): void {
    const slot = this.#slotOf(table, key);
    slot.run = this.#run;
    slot.record = record;
    this.changed.set(slot.field, record);
  }

  /** Says whether this run missed any record. If so, it fetches those and drops the changes, for another run. */
  async fetchMissed(fetch: (fields: string[]) => Promise<(string | null)[]>): Promise<boolean> {
    const missed = this.#missed;
    if (!missed.length) return false;
    for (const [at, json] of (await fetch(missed.map(({ field }) => field))).entries()) missed[at].json = json;
    this.#missed = [];
    this.changed.clear();
    this.#run++;
    return true;
  }

  #slotOf(table: Table, key: string): Slot {
    const known = this.#slots[table].get(key);
    if (known) return known;
    const slot = { field: `["${table}",${JSON.stringify(key)}]`, json: undefined, run: -1, record: undefined };
    this.#slots[table].set(key, slot);
    return slot;
  }
}
