import { withRoom } from "../core/arrays.ts";
import { errorAt, InputError } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import type { LocalClock } from "./time-zone.ts";
import { type DateOrder, parseNumericStamp, parseStamp, Stamp, wallTime } from "./timestamps.ts";

export interface TimeSettings {
  readonly file: string;
  readonly clock: LocalClock;
  /** The order that the user named. */
  readonly order?: DateOrder;
  /** The order to take when several fit. */
  readonly likelyOrder?: DateOrder;
}

/** The column as it reads in one date order, until a value rules that order out. */
interface Reading {
  readonly order: DateOrder;
  times: Float64Array;
}

/** The order of day, month and year in what the user gave as --date-format. */
export function dateOrderOf(format: string): DateOrder {
  const first = /[dmy]/i.exec(
    format
      .replace(/%[HMSIp]|[Hh]{1,2}:mm/g, "")
      .replace(/%b/gi, "m")
      .replace("%F", "y"),
  );
  if (first && /^(day|month|year)|^[dmyhs%\Wbfzptai]+$/i.test(format)) {
    return ({ d: "day-first", m: "month-first", y: "year-first" } as const)[first[0].toLowerCase() as "d" | "m" | "y"];
  }
  throw new InputError(`--date-format ${quoted(format)} is not understood. Use day-first, month-first or year-first.`);
}

const lone = new Stamp();

/** One time on its own, where no other row can tell day from month. NaN if it is no time, or could be two. */
export function instantOf(text: string, clock: LocalClock, order: DateOrder | undefined): number {
  if (!parseStamp(text, lone) && !parseNumericStamp(text, lone)) return Number.NaN;
  let wall = wallTime(lone, order ?? "day-first");
  if (lone.open && !order && !lone.customary) {
    const readings = new Set(lone.orders.map((own) => wallTime(lone, own)).filter(Number.isFinite));
    wall = readings.size === 1 ? [...readings][0] : Number.NaN;
  }
  return instantAt(wall, lone, clock);
}

function instantAt(wall: number, { offset }: Stamp, clock: LocalClock): number {
  return Number.isNaN(offset) ? clock.toInstant(wall) : wall - offset;
}

/** Collects a column of times. It follows every date order that still fits, since the last row may decide. */
export class TimeColumn {
  readonly #name: string;
  readonly #settings: TimeSettings;
  readonly #stamp = new Stamp();
  #readings: Reading[];
  #length = 0;
  #open = false;
  #customary = false;
  #disputed?: { text: string; line: number };
  #decidedBy = "";

  constructor(name: string, settings: TimeSettings) {
    this.#name = name;
    this.#settings = settings;
    this.#readings = [{ order: settings.order ?? "day-first", times: new Float64Array(1024) }];
  }

  /** Sets the time of `event`. Events that are passed over have none. */
  set(event: number, text: string, line: number): void {
    const stamp = this.#stamp;
    if (!parseStamp(text, stamp) && !parseNumericStamp(text, stamp)) {
      const remedy = "Correct it, or name another column with --time-column.";
      throw errorAt(this.#settings.file, line, `${quoted(text)} in ${quoted(this.#name)} is not a time. ${remedy}`);
    }
    if (stamp.open && !this.#open) this.#openOrders();
    let fitting = 0;
    for (const reading of this.#readings) {
      const wall = wallTime(stamp, reading.order);
      this.#reach(reading, event + 1);
      reading.times[event] = instantAt(wall, stamp, this.#settings.clock);
      if (!Number.isNaN(wall)) fitting++;
    }
    this.#length = event + 1;
    if (fitting < this.#readings.length) this.#dropMisfits(event, text, line);
    if (this.#readings.length > 1 && !this.#disputed) {
      const [{ times }, ...others] = this.#readings;
      if (others.some((other) => other.times[event] !== times[event])) this.#disputed = { text, line };
    }
  }

  /** The date orders that fit every value; empty when the spelling leaves no choice. */
  get orders(): DateOrder[] {
    return this.#open ? this.#readings.map(({ order }) => order) : [];
  }

  /** `sibling` is the other time column of the file, which may settle the order for this one. */
  finish(events: number, sibling?: TimeColumn): { times: Float64Array; order?: DateOrder } {
    const settledElsewhere = sibling?.orders.length === 1 ? sibling.orders[0] : undefined;
    const chosen = [settledElsewhere, this.#settings.likelyOrder, this.#customary && "day-first"]
      .map((order) => this.#readings.find((reading) => reading.order === order))
      .find(Boolean);
    const tied = !chosen && this.#readings.length > 1;
    if (tied && this.#disputed) {
      const { text, line } = this.#disputed;
      const remedies = this.orders.map((order) => `--date-format ${order}`).join(" or ");
      const problem = `the date ${quoted(text)} is ambiguous, and no other row tells day from month`;
      throw errorAt(this.#settings.file, line, `${problem}. Add ${remedies}.`);
    }
    const reading = chosen ?? this.#readings[0];
    this.#reach(reading, events);
    if (events > this.#length) reading.times[events - 1] = Number.NaN;
    return { times: reading.times.subarray(0, events), order: this.#open && !tied ? reading.order : undefined };
  }

  /** Makes room for `events` times, and marks those passed over as missing. */
  #reach(reading: Reading, events: number): void {
    reading.times = withRoom(reading.times, events);
    for (let event = this.#length; event < events - 1; event++) reading.times[event] = Number.NaN;
  }

  #openOrders(): void {
    this.#open = true;
    this.#customary = this.#stamp.customary;
    if (this.#settings.order) return;
    const [{ times }] = this.#readings;
    this.#readings = this.#stamp.orders.map((order) => ({ order, times: times.slice() }));
  }

  #dropMisfits(event: number, text: string, line: number): void {
    const fitting = this.#readings.filter(({ times }) => !Number.isNaN(times[event]));
    if (!fitting.length) {
      const order = this.#stamp.open ? ` in ${this.orders.join(" or ")} order${this.#decidedBy}` : "";
      throw errorAt(this.#settings.file, line, `there is no such date as ${quoted(text)}${order}. Correct it.`);
    }
    this.#readings = fitting;
    this.#decidedBy = `, which ${quoted(text)} on line ${line} calls for`;
  }
}
