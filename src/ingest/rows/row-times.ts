import { type Message, message } from "../../core/messages.ts";
import { counted } from "../../core/words.ts";
import { DAY, type DateOrder } from "../../log/time-units.ts";
import type { ReadSettings } from "../settings.ts";
import { type Cell, cellText } from "../table/cells.ts";
import type { CodedRows } from "../table/coded-rows.ts";
import type { TableColumns } from "../table/table-columns.ts";
import type { TextRows } from "../table/table-source.ts";
import { type Moment, momentIn } from "../time/clock-columns.ts";
import { isInCalendar } from "../time/stamp.ts";
import { type EventTimes, holdsCalendarEnd } from "../time/stray-times.ts";
import { TimeColumn } from "../time/time-column.ts";
import { missingValue, type RowFault } from "./bad-rows.ts";
import { placesOf } from "./time-columns.ts";

/** Collects the times of a table's events, row by row. */
export class RowTimes {
  /** The steps that the last row has a time for, in a table with a row for each case. */
  readonly stepsDone: string[] = [];
  readonly #names: readonly string[];
  readonly #columns: TableColumns;
  readonly #settings: ReadSettings;
  readonly #time: TimeColumn;
  readonly #start?: TimeColumn;
  /** If none of the first rows has a time, the log may have none at all. */
  readonly #mayLack: boolean;
  /** The column of the times, if they are all in one. */
  readonly #onlyColumn?: number;
  #untimed = 0;

  constructor(names: readonly string[], columns: TableColumns, firstRows: TextRows, settings: ReadSettings) {
    const { time, start, steps } = columns;
    this.#names = names;
    this.#columns = columns;
    this.#settings = settings;
    this.#time = new TimeColumn(names[(time ?? steps[0])?.column], settings);
    this.#start = start && new TimeColumn(names[start.column], settings);
    this.#onlyColumn = placesOf(time, start).length === 1 ? time?.column : undefined;
    this.#mayLack = !firstRows.some((row) => [time, start].some((moment) => moment && momentIn(row, moment, settings)));
  }

  get wholeColumns(): number[] {
    const { time, start, steps } = this.#columns;
    const whole = [time, start, ...steps].filter((moment) => moment !== undefined).filter(isWhole);
    return whole.map(({ column }) => column);
  }

  /** Sets the times of rows that are one event each. It returns false, and sets none, unless all are typed and valid. */
  setAll(firstEvent: number, rows: CodedRows): boolean {
    const { time, start } = this.#columns;
    if (!time || !holdsTimes(rows, time) || (start && !holdsTimes(rows, start))) return false;
    this.#time.setAll(firstEvent, rows, time.column);
    if (start) this.#start?.setAll(firstEvent, rows, start.column);
    return true;
  }

  /** Sets the times of a row, whose first event is `event`. If one is at fault, it sets none. */
  set(event: number, cells: readonly Cell[], line: number): RowFault | undefined {
    if (this.#onlyColumn !== undefined && this.#time.setIso(event, cells[this.#onlyColumn])) return undefined;
    const fault = this.#columns.steps.length ? this.#setSteps(event, cells, line) : this.#setEvent(event, cells, line);
    if (fault) for (const column of [this.#time, this.#start]) column?.cut(event);
    return fault;
  }

  finish(events: number, notices: Message[]): EventTimes & { order?: DateOrder } {
    const { time, start, steps } = this.#columns;
    if (!time && !steps.length) return {};
    const { times, offsets, order } = this.#time.finish(events, this.#start);
    const starts = this.#start?.finish(events, this.#time);
    // Work that ends at an earlier time of day than it began on the same date went on past midnight.
    if (starts && start?.column === time?.column)
      for (let event = 0; event < events; event++) if (times[event] < starts.times[event]) times[event] += DAY;
    if (this.#untimed && this.#untimed < events)
      notices.push(
        message("untimed-events", `No time is given for ${counted(this.#untimed, "event")}.`, {
          events: this.#untimed,
        }),
      );
    return { time: times, offsets, order, began: starts?.times, beganOffsets: starts?.offsets };
  }

  #setEvent(event: number, cells: readonly Cell[], line: number): RowFault | undefined {
    const { time, start } = this.#columns;
    if (!time) return undefined;
    const began = start ? momentIn(cells, start, this.#settings) : "";
    const fault = began ? this.#start?.trySet(event, began, line) : undefined;
    if (fault) return fault;
    // Work that has begun and not ended is placed at its start.
    const ended = momentIn(cells, time, this.#settings) || began;
    if (ended) return this.#time.trySet(event, ended, line);
    if (this.#mayLack) {
      this.#untimed++;
      return undefined;
    }
    // A 0 that cannot mean "not yet" is where elapsed time begins.
    const text = cellText(cells[time.column]).trim();
    return /^0(\.0)?$/.test(text)
      ? this.#time.trySet(event, text, line)
      : missingValue("time", this.#names[time.column]);
  }

  #setSteps(event: number, cells: readonly Cell[], line: number): RowFault | undefined {
    const { steps } = this.#columns;
    const done = this.stepsDone;
    done.length = 0;
    for (const step of steps) {
      const time = momentIn(cells, step, this.#settings);
      if (!time || holdsCalendarEnd(time)) continue;
      const fault = this.#time.trySet(event + done.length, time, line, this.#names[step.column]);
      if (fault) return fault;
      done.push(this.#names[step.column]);
    }
    if (done.length) return undefined;
    const fault = missingValue("time", this.#names[steps[0].column]);
    return { ...fault, problem: `${fault.problem}, nor for any other step` };
  }
}

function isWhole({ clock, half }: Moment): boolean {
  return clock === undefined && half === undefined;
}

function holdsTimes({ cells, times, starts }: CodedRows, { column }: Moment): boolean {
  if (!times) return false;
  for (let row = 0; row < starts.length; row++) {
    const code = cells[starts[row] + column];
    if (code >= 0 || !isInCalendar(times[2 * ~code])) return false;
  }
  return true;
}
