import { extentOf, withRoom } from "../../core/arrays.ts";
import type { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { lasting, quoted } from "../../core/words.ts";
import { DAY, type DateOrder } from "../../log/time-units.ts";
import type { LocalClock } from "../../log/time-zone.ts";
import { lineError } from "../line-error.ts";
import { instantAt, type Stamp, wallTime } from "./stamp.ts";

export interface OrderSettings {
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

/** A short year may come first if the log spans this many times as long with it last. */
const SUSPECT_SPREAD = 2;

/** The times of a column in every order of day, month and year that still fits, since the last row may decide. */
export class DateOrders {
  readonly #column: string;
  readonly #settings: OrderSettings;
  #readings: Reading[];
  #length = 0;
  #open = false;
  #customary = false;
  #disputed?: { text: string; line: number };
  #decidedBy = "";
  readonly #ruledOut: DateOrder[] = [];
  /** The first date with a short year, and the days that all of them span if that year comes first. NaN if it cannot. */
  #yearFirst?: { readonly text: string; readonly line: number; from: number; to: number };

  constructor(column: string, settings: OrderSettings) {
    this.#column = column;
    this.#settings = settings;
    this.#readings = [{ order: settings.order ?? "day-first", times: new Float64Array(1024) }];
  }

  /** The date orders that fit every value; empty when the spelling leaves no choice. */
  get orders(): DateOrder[] {
    return this.#open ? this.#readings.map(({ order }) => order) : [];
  }

  /** Sets the time of `event`, or returns false if there is no such date. Events that are passed over have none. */
  set(event: number, stamp: Stamp, text: string, line: number): boolean {
    if (stamp.open && !this.#open) this.#openOrders(stamp);
    let fitting = 0;
    for (const reading of this.#readings) {
      const wall = wallTime(stamp, reading.order);
      this.#reach(reading, event + 1);
      reading.times[event] = instantAt(wall, stamp, this.#settings.clock);
      if (!Number.isNaN(wall)) fitting++;
    }
    this.#length = event + 1;
    if (!fitting) {
      this.#refuseTwoOrders(stamp, text, line);
      return false;
    }
    if (stamp.open && stamp.third < 100) this.#tryYearFirst(stamp, text, line);
    if (fitting < this.#readings.length) this.#dropMisfits(event, text, line);
    if (this.#readings.length > 1 && !this.#disputed) {
      const [{ times }, ...others] = this.#readings;
      if (others.some((other) => other.times[event] !== times[event])) this.#disputed = { text, line };
    }
    return true;
  }

  /** Sets a time that is the same in every order. */
  setInstant(event: number, instant: number): void {
    for (let at = 0; at < this.#readings.length; at++) {
      const reading = this.#readings[at];
      if (event > this.#length || event >= reading.times.length) this.#reach(reading, event + 1);
      reading.times[event] = instant;
    }
    this.#length = event + 1;
  }

  /** Forgets the times from `event` on. */
  cut(event: number): void {
    this.#length = Math.min(this.#length, event);
  }

  /** `elsewhere` are the orders that fit another time column of the file, which may settle a tie. */
  finish(events: number, elsewhere: readonly DateOrder[]): { times: Float64Array; order?: DateOrder } {
    const chosen = [elsewhere.length === 1 && elsewhere[0], this.#settings.likelyOrder, this.#customary && "day-first"]
      .map((order) => this.#readings.find((reading) => reading.order === order))
      .find(Boolean);
    const tied = !chosen && this.#readings.length > 1;
    if (tied && this.#disputed)
      throw this.#ambiguity(this.#disputed, ", and no other row tells day from month", this.orders);
    const reading = chosen ?? this.#readings[0];
    this.#reach(reading, events + 1);
    const times = reading.times.subarray(0, events);
    if (!this.#settings.order && reading.order !== this.#settings.likelyOrder)
      this.#doubtYearLast(times, reading.order);
    return { times, order: this.#open && !tied ? reading.order : undefined };
  }

  #ambiguity({ text, line }: { text: string; line: number }, reason: string, orders: DateOrder[]): InputError {
    const remedies = orders.flatMap((order) => [" or ", option("dateFormat", order)]).slice(1);
    const problem = said`the date ${quoted(text)} is ambiguous${reason}. Add ${remedies}.`;
    return lineError("ambiguous-date", this.#settings.file, line, problem, {
      column: this.#column,
      value: text,
      orders,
    });
  }

  #tryYearFirst(stamp: Stamp, text: string, line: number): void {
    const wall = wallTime(stamp, "year-first");
    this.#yearFirst ??= { text, line, from: wall, to: wall };
    this.#yearFirst.from = Math.min(this.#yearFirst.from, wall);
    this.#yearFirst.to = Math.max(this.#yearFirst.to, wall);
  }

  /** 24.01.31 is nearly always a date in either order. But days that are taken for years spread a log over decades. */
  #doubtYearLast(times: Float64Array, order: DateOrder): void {
    if (!this.#yearFirst) return;
    const { from, to } = this.#yearFirst;
    const [first, last] = extentOf(times);
    const span = last - first;
    if (!(span > SUSPECT_SPREAD * (to - from + DAY))) return;
    const [usual, other] = [span, to - from].map(lasting);
    const reason = `: the log spans ${usual} if the year is last, and ${other} if it is first`;
    throw this.#ambiguity(this.#yearFirst, reason, ["year-first", order]);
  }

  /** Makes room for `events` times, and marks those passed over as missing. */
  #reach(reading: Reading, events: number): void {
    reading.times = withRoom(reading.times, events);
    for (let event = this.#length; event < events - 1; event++) reading.times[event] = Number.NaN;
  }

  #openOrders(stamp: Stamp): void {
    this.#open = true;
    this.#customary = stamp.customary;
    if (this.#settings.order) return;
    const [{ times }] = this.#readings;
    const isYearFirst = this.#settings.likelyOrder === "year-first" && stamp.third < 100;
    const orders = new Set<DateOrder>([...stamp.orders, ...(isYearFirst ? (["year-first"] as const) : [])]);
    this.#readings = [...orders].map((order) => ({ order, times: times.slice() }));
  }

  #dropMisfits(event: number, text: string, line: number): void {
    const fits = ({ times }: Reading): boolean => !Number.isNaN(times[event]);
    this.#ruledOut.push(...this.#readings.filter((reading) => !fits(reading)).map(({ order }) => order));
    this.#readings = this.#readings.filter(fits);
    this.#decidedBy = `${quoted(text)} on line ${line}`;
  }

  /** Either row may be the wrong one, so neither can be skipped: one slip would swap day and month in all others. */
  #refuseTwoOrders(stamp: Stamp, text: string, line: number): void {
    if (this.#ruledOut.every((order) => Number.isNaN(wallTime(stamp, order)))) return;
    const problem = `there is no such date as ${quoted(text)} in ${this.orders.join(" or ")} order, which ${this.#decidedBy} calls for`;
    const remedy = said`Correct one of them, or name the order with ${option("dateFormat")}.`;
    throw lineError("no-such-date", this.#settings.file, line, said`${problem}. ${remedy}`, {
      column: this.#column,
      value: text,
    });
  }
}
