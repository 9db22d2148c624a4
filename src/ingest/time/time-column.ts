import { withRoom } from "../../core/arrays.ts";
import { type Message, option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import type { DateOrder } from "../../log/time-units.ts";
import type { LocalClock } from "../../log/time-zone.ts";
import { faultError, type RowFault } from "../rows/bad-rows.ts";
import { type Cell, cellText, type TimeCell } from "../table/cells.ts";
import type { CodedRows } from "../table/coded-rows.ts";
import { DateOrders, type OrderSettings } from "./date-orders.ts";
import { instantAt, Stamp, stampTime, wallTime } from "./stamp.ts";
import { givenDate, parseTime, type TimeFormat, whyNoTime } from "./time-format.ts";
import { parseIso } from "./timestamps.ts";
import { UnitGuess } from "./unit-guess.ts";

export interface TimeSettings extends OrderSettings, TimeFormat {
  /** The zone that the user named, which overrules the offsets of the times. */
  readonly timeZone?: string;
  /** Readers add to these. */
  readonly notices: Message[];
}

export interface Times {
  readonly times: Float64Array;
  readonly offsets?: Int32Array;
  readonly order?: DateOrder;
}

/**
 * One time on its own, where no other row can tell day from month. NaN if it is no time, or could be two.
 * `lone` is left holding the time as it was written.
 */
export function instantOf(
  text: string,
  lone: Stamp,
  clock: LocalClock,
  order: DateOrder | undefined,
  format: TimeFormat = {},
): number {
  if (!parseTime(text, lone, format) || lone.unclearZone) return Number.NaN;
  let wall = wallTime(lone, order ?? "day-first");
  if (lone.open && !order && !lone.customary) {
    const readings = new Set(lone.orders.map((possible) => wallTime(lone, possible)).filter(Number.isFinite));
    wall = readings.size === 1 ? [...readings][0] : Number.NaN;
  }
  return instantAt(wall, lone, clock);
}

/** Collects a column of times. */
export class TimeColumn {
  readonly #name: string;
  readonly #settings: TimeSettings;
  readonly #stamp = new Stamp();
  readonly #orders: DateOrders;
  /** Made at the first offset other than 0, so that a log without any pays nothing. */
  #offsets?: Int32Array;
  #guess?: UnitGuess;

  constructor(name: string, settings: TimeSettings) {
    this.#name = name;
    this.#settings = settings;
    this.#orders = new DateOrders(name, settings);
  }

  /** Sets the time of `event`. Events that are passed over have none, nor have those with a mark for "no date". */
  set(event: number, time: string | TimeCell, line: number): void {
    if (this.setIso(event, time)) return;
    const given = typeof time === "string" ? givenDate(time, this.#settings) : time;
    const fault = given && this.trySet(event, given, line);
    if (fault) throw faultError(this.#settings.file, line, fault);
  }

  /** The quick way for the usual cell, a real time in ISO 8601. For any other it does nothing, and returns false. */
  setIso(event: number, cell: Cell): boolean {
    const stamp = this.#stamp;
    if (typeof cell !== "string" || this.#settings.pattern || !parseIso(cell, stamp)) return false;
    const wall = wallTime(stamp, "year-first");
    if (Number.isNaN(wall)) return false;
    this.#orders.setInstant(event, instantAt(wall, stamp, this.#settings.clock));
    this.#keepOffset(event);
    return true;
  }

  /** Sets a time that is given, or returns what is wrong with it. `column` is where it stands. */
  trySet(event: number, time: string | TimeCell, line: number, column = this.#name): RowFault | undefined {
    const [stamp, settings] = [this.#stamp, this.#settings];
    const isTyped = typeof time !== "string" && stampTime(time.wall, time.offset, stamp);
    // A typed time leaves no doubt, so no message needs its text.
    const text = isTyped ? "" : cellText(time);
    const outcome = isTyped || parseTime(text, stamp, settings);
    if (outcome !== true) {
      if (outcome) this.#guess ??= new UnitGuess(outcome, { column, value: text }, line);
      if (!outcome || !this.#guess?.admits(outcome, text)) return this.#noTime(text, column);
    }
    if (stamp.unclearZone && settings.timeZone === undefined) {
      const problem = `the zone of ${quoted(text)} has no certain offset`;
      const remedy = said`Name the zone with ${option("timeZone")}, such as America/Chicago.`;
      return { code: "unclear-zone", problem, remedy, fields: { column, value: text } };
    }
    if (!this.#orders.set(event, stamp, text, line)) {
      const order = stamp.open ? ` in ${this.#orders.orders.join(" or ")} order` : "";
      const problem = `there is no such date as ${quoted(text)}${order}`;
      return { code: "no-such-date", problem, remedy: "Correct it.", fields: { column, value: text } };
    }
    this.#keepOffset(event);
    return undefined;
  }

  /** Sets the times from `firstEvent` on, from a column in which every cell is a valid time. */
  setAll(firstEvent: number, { cells, times = new Float64Array(), starts }: CodedRows, column: number): void {
    const stamp = this.#stamp;
    for (let row = 0; row < starts.length; row++) {
      const at = 2 * ~cells[starts[row] + column];
      stamp.offset = times[at + 1];
      this.#orders.setInstant(firstEvent + row, instantAt(times[at], stamp, this.#settings.clock));
      this.#keepOffset(firstEvent + row);
    }
  }

  /** Forgets the times from `event` on, since their row is left out. */
  cut(event: number): void {
    this.#orders.cut(event);
  }

  /** `sibling` is the other time column of the file, which may settle the order for this one. */
  finish(events: number, sibling?: TimeColumn): Times {
    const { times, order } = this.#orders.finish(events, sibling ? sibling.#orders.orders : []);
    this.#guess?.check(times, this.#settings);
    return { times, order, offsets: this.#offsets && withRoom(this.#offsets, events).subarray(0, events) };
  }

  #keepOffset(event: number): void {
    const { offset } = this.#stamp;
    if (!this.#offsets && (!offset || this.#settings.timeZone !== undefined)) return;
    this.#offsets = withRoom(this.#offsets ?? new Int32Array(1024), event + 1);
    this.#offsets[event] = offset || 0;
  }

  #noTime(text: string, column: string): RowFault {
    const { code, problem, remedy } = whyNoTime(text, this.#settings);
    return {
      code,
      problem: `${quoted(text)} in ${quoted(column)} ${problem}`,
      remedy,
      fields: { column, value: text },
    };
  }
}
