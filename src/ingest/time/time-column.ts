import { extentOf, withRoom } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { lasting, quoted } from "../../core/words.ts";
import { DAY, type DateOrder } from "../../log/time-units.ts";
import type { LocalClock } from "../../log/time-zone.ts";
import { lineError } from "../line-error.ts";
import { cellText, type TimeCell } from "../table/cells.ts";
import { parseNumericStamp, parseStamp, Stamp, stampTime, wallTime } from "./timestamps.ts";

export interface TimeSettings {
  readonly file: string;
  /** The zone that the user named, which overrules the offsets of the times. */
  readonly timeZone?: string;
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

/** The order of day, month and year in what the user gave as `dateFormat`. */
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
  throw new InputError(
    "unknown-date-format",
    said`${option("dateFormat")} ${quoted(format)} is not understood. Use day-first, month-first or year-first.`,
    { dateFormat: format },
  );
}

/** A short year may come first if the log spans this many times as long with it last. */
const SUSPECT_SPREAD = 2;

/**
 * One time on its own, where no other row can tell day from month. NaN if it is no time, or could be two.
 * `lone` is left holding the time as it was written.
 */
export function instantOf(text: string, lone: Stamp, clock: LocalClock, order: DateOrder | undefined): number {
  if (!parseStamp(text, lone) && !parseNumericStamp(text, lone)) return Number.NaN;
  let wall = wallTime(lone, order ?? "day-first");
  if (lone.open && !order && !lone.customary) {
    const readings = new Set(lone.orders.map((possible) => wallTime(lone, possible)).filter(Number.isFinite));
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
  /** Made at the first offset other than 0, so that a log without any pays nothing. */
  #offsets?: Int32Array;
  #length = 0;
  #open = false;
  #customary = false;
  #disputed?: { text: string; line: number };
  #decidedBy = "";
  /** The first date with a short year, and the days that all of them span if that year comes first. NaN if it cannot. */
  #yearFirst?: { readonly text: string; readonly line: number; from: number; to: number };

  constructor(name: string, settings: TimeSettings) {
    this.#name = name;
    this.#settings = settings;
    this.#readings = [{ order: settings.order ?? "day-first", times: new Float64Array(1024) }];
  }

  /** Sets the time of `event`. Events that are passed over have none. */
  set(event: number, time: string | TimeCell, line: number): void {
    const stamp = this.#stamp;
    const isTyped = typeof time !== "string" && stampTime(time.wall, time.offset, stamp);
    // A typed time leaves no doubt, so no message needs its text.
    const text = isTyped ? "" : cellText(time);
    if (!isTyped && !parseStamp(text, stamp) && !parseNumericStamp(text, stamp)) {
      const remedy = said`Correct it, or name another column with ${option("timeColumn")}.`;
      throw lineError(
        "not-a-time",
        this.#settings.file,
        line,
        said`${quoted(text)} in ${quoted(this.#name)} is not a time. ${remedy}`,
        { column: this.#name, value: text },
      );
    }
    if (stamp.open && !this.#open) this.#openOrders();
    if (stamp.open && stamp.third < 100) this.#tryYearFirst(text, line);
    let fitting = 0;
    for (const reading of this.#readings) {
      const wall = wallTime(stamp, reading.order);
      this.#reach(reading, event + 1);
      reading.times[event] = instantAt(wall, stamp, this.#settings.clock);
      if (!Number.isNaN(wall)) fitting++;
    }
    this.#length = event + 1;
    if (this.#offsets || (stamp.offset && this.#settings.timeZone === undefined)) {
      this.#offsets = withRoom(this.#offsets ?? new Int32Array(1024), event + 1);
      this.#offsets[event] = stamp.offset || 0;
    }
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
  finish(events: number, sibling?: TimeColumn): { times: Float64Array; offsets?: Int32Array; order?: DateOrder } {
    const settledElsewhere = sibling?.orders.length === 1 ? sibling.orders[0] : undefined;
    const chosen = [settledElsewhere, this.#settings.likelyOrder, this.#customary && "day-first"]
      .map((order) => this.#readings.find((reading) => reading.order === order))
      .find(Boolean);
    const tied = !chosen && this.#readings.length > 1;
    if (tied && this.#disputed) {
      const { text, line } = this.#disputed;
      const remedies = this.orders.flatMap((order) => [" or ", option("dateFormat", order)]).slice(1);
      const problem = `the date ${quoted(text)} is ambiguous, and no other row tells day from month`;
      throw lineError("ambiguous-date", this.#settings.file, line, said`${problem}. Add ${remedies}.`, {
        column: this.#name,
        value: text,
        orders: this.orders,
      });
    }
    const reading = chosen ?? this.#readings[0];
    this.#reach(reading, events);
    if (events > this.#length) reading.times[events - 1] = Number.NaN;
    const times = reading.times.subarray(0, events);
    if (!this.#settings.order && reading.order !== this.#settings.likelyOrder)
      this.#doubtYearLast(times, reading.order);
    const offsets = this.#offsets && withRoom(this.#offsets, events).subarray(0, events);
    return { times, offsets, order: this.#open && !tied ? reading.order : undefined };
  }

  #tryYearFirst(text: string, line: number): void {
    const wall = wallTime(this.#stamp, "year-first");
    this.#yearFirst ??= { text, line, from: wall, to: wall };
    this.#yearFirst.from = Math.min(this.#yearFirst.from, wall);
    this.#yearFirst.to = Math.max(this.#yearFirst.to, wall);
  }

  /** 24.01.31 is nearly always a date in either order. But days that are taken for years spread a log over decades. */
  #doubtYearLast(times: Float64Array, order: DateOrder): void {
    if (!this.#yearFirst) return;
    const { text, line, from, to } = this.#yearFirst;
    const [first, last] = extentOf(times);
    const span = last - first;
    if (!(span > SUSPECT_SPREAD * (to - from + DAY))) return;
    const [usual, other] = [span, to - from].map(lasting);
    const problem = `the date ${quoted(text)} is ambiguous: the log spans ${usual} if the year is last, and ${other} if it is first`;
    throw lineError(
      "ambiguous-date",
      this.#settings.file,
      line,
      said`${problem}. Add ${option("dateFormat", "year-first")} or ${option("dateFormat", order)}.`,
      { column: this.#name, value: text, orders: ["year-first", order] },
    );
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
    const isYearFirst = this.#settings.likelyOrder === "year-first" && this.#stamp.third < 100;
    const orders = new Set<DateOrder>([...this.#stamp.orders, ...(isYearFirst ? (["year-first"] as const) : [])]);
    this.#readings = [...orders].map((order) => ({ order, times: times.slice() }));
  }

  #dropMisfits(event: number, text: string, line: number): void {
    const fitting = this.#readings.filter(({ times }) => !Number.isNaN(times[event]));
    if (!fitting.length) {
      const order = this.#stamp.open ? ` in ${this.orders.join(" or ")} order${this.#decidedBy}` : "";
      throw lineError(
        "no-such-date",
        this.#settings.file,
        line,
        `there is no such date as ${quoted(text)}${order}. Correct it.`,
        { column: this.#name, value: text },
      );
    }
    this.#readings = fitting;
    this.#decidedBy = `, which ${quoted(text)} on line ${line} calls for`;
  }
}
