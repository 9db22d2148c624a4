import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import { quoted, thousands } from "../../core/words.ts";
import type { EventLog, Layout } from "../../log/log.ts";
import { assembleLog } from "../assemble.ts";
import { TextColumnBuilder } from "../columns/text-column.ts";
import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import type { ReadSettings } from "../settings.ts";
import { momentIn } from "../time/clock-columns.ts";
import { TimeColumn } from "../time/time-column.ts";
import { type Cell, cellText, isFilled } from "./cells.ts";
import { type CodedRows, hasText } from "./coded-rows.ts";
import { columnNames, findColumns, isLogHeader, type TableColumns } from "./table-columns.ts";
import type { Batch } from "./table-source.ts";

/** Turns rows, one for each event, into a log. */
export class TableLog {
  readonly #settings: ReadSettings;
  readonly #names: readonly string[];
  readonly #columns: TableColumns;
  /** By column; empty for the times and for what is ignored. */
  readonly #texts: (TextColumnBuilder | undefined)[];
  readonly #time?: TimeColumn;
  readonly #start?: TimeColumn;
  /** Header cells that are only a trailing separator need no value below them. */
  readonly #width: number;
  #events = 0;
  #repeatedHeaders?: { readonly line: number; count: number };

  constructor(header: readonly string[], firstRows: readonly (readonly string[])[], settings: ReadSettings) {
    if (header.length > LIMITS.attributes) {
      throw new InputError(
        "too-many-columns",
        `${settings.file} has over ${LIMITS.attributes} columns. Export fewer.`,
        { file: settings.file, limit: LIMITS.attributes },
      );
    }
    const names = columnNames(header);
    settings.choices.onNames?.({ columns: names });
    const columns = findColumns(names, firstRows, settings);
    this.#settings = settings;
    this.#names = names;
    this.#columns = columns;
    this.#width = 1 + header.findLastIndex(Boolean);
    this.#texts = names.map((name, column) => {
      const isKey = column === columns.case || column === columns.activity;
      const isTime = timePlaces(columns).includes(column);
      return isKey || !(isTime || settings.isIgnored(name)) ? new TextColumnBuilder(name) : undefined;
    });
    if (columns.time !== undefined) this.#time = new TimeColumn(names[columns.time.column], settings);
    if (columns.start !== undefined) this.#start = new TimeColumn(names[columns.start.column], settings);
  }

  add(cells: readonly Cell[], line: number): void {
    const texts = this.#texts;
    const columns = this.#columns;
    if (cells.length !== texts.length) this.#checkWidth(cells, line);
    if (cells[columns.case] === this.#names[columns.case] && this.#isHeader(cells)) {
      this.#repeatedHeaders ??= { line, count: 0 };
      this.#repeatedHeaders.count++;
      return;
    }
    const width = Math.min(cells.length, texts.length);
    for (let column = 0; column < width; column++) texts[column]?.set(this.#events, cellText(cells[column]));
    this.#endEvent(cells, line);
  }

  addBatch(batch: Batch): void {
    const { coded, lines } = batch;
    if (coded && this.#isRegular(coded)) this.#addByColumn(coded, lines);
    else for (const [at, row] of batch.rows.entries()) this.add(row, lines[at]);
  }

  /** Whether each row is an event of the full width, and no text can pass a limit. Then no error depends on order. */
  #isRegular(rows: CodedRows): boolean {
    const { texts, cells, starts, ends } = rows;
    if (this.#texts.some((column) => column && column.texts.length + starts.length > LIMITS.distinctValues))
      return false;
    const caseColumn = this.#columns.case;
    const [width, caseName] = [this.#names.length, this.#names[caseColumn]];
    for (let row = 0; row < starts.length; row++) {
      const end = starts[row] + width;
      if (end > ends[row] || hasText(rows, end, ends[row])) return false;
      if (texts[cells[starts[row] + caseColumn]] === caseName) return false;
    }
    return texts.every((text) => text.length <= LIMITS.valueLength);
  }

  #addByColumn(rows: CodedRows, lines: readonly number[]): void {
    const { texts, cells, starts } = rows;
    const codes = new Int32Array(texts.length).fill(-1);
    for (const [column, builder] of this.#texts.entries()) builder?.setColumn(this.#events, rows, column, codes);
    const places = timePlaces(this.#columns);
    const timeCells = this.#names.map(() => "");
    for (let row = 0; row < starts.length; row++) {
      for (let at = 0; at < places.length; at++) timeCells[places[at]] = texts[cells[starts[row] + places[at]]];
      this.#endEvent(timeCells, lines[row]);
    }
  }

  /** Checks the event whose texts have been set, and sets its times. It reads only the cells that hold those. */
  #endEvent(cells: readonly Cell[], line: number): void {
    const texts = this.#texts;
    const columns = this.#columns;
    const event = this.#events++;
    if (!texts[columns.case]?.code(event)) throw this.#gap("case id", columns.case, line);
    if (!texts[columns.activity]?.code(event)) throw this.#gap("activity", columns.activity, line);
    if (columns.time === undefined) return;
    const start = columns.start === undefined ? "" : momentIn(cells, columns.start);
    // Work that has begun and not ended is placed at its start.
    const time = momentIn(cells, columns.time) || start;
    if (!time) throw this.#gap("time", columns.time.column, line);
    this.#time?.set(event, time, line);
    if (start) this.#start?.set(event, start, line);
  }

  finish(format: Layout["format"], likelyMark: "." | ","): EventLog {
    const { case: caseColumn, activity, time, start } = this.#columns;
    const [names, events] = [this.#names, this.#events];
    const builders = this.#texts.filter((builder) => builder !== undefined);
    const [cases, activities] = [caseColumn, activity].map((column) => this.#texts[column] as TextColumnBuilder);
    const { codes, texts } = cases.finish(events);
    const mangled = texts.find((id) => id.length < 16 && /^\d[.,]\d+E\+\d+$/.test(id));
    if (mangled)
      this.#settings.notices.push(
        message(
          "rounded-ids",
          `A spreadsheet has rounded case ids such as ${quoted(mangled)}, which merges cases. Export the log again.`,
          { id: mangled },
        ),
      );
    if (this.#repeatedHeaders) {
      const { line, count } = this.#repeatedHeaders;
      const more = count > 1 ? `, and ${thousands(count - 1)} more` : "";
      this.#settings.notices.push(
        message("repeated-header", `Skipped the repeated header on line ${line}${more}.`, { line, count }),
      );
    }
    const times = this.#time?.finish(events, this.#start);
    const unnamedAndEmpty = (builder: TextColumnBuilder): boolean =>
      builder.texts.length === 1 && names.indexOf(builder.name) >= this.#width;
    const parts = {
      layout: {
        format,
        caseColumn: cases.name,
        activityColumn: activities.name,
        timeColumn: time && names[time.column],
        startColumn: start && names[start.column],
        dateOrder: times?.order,
        ignored: names.filter((_, column) => !this.#texts[column] && !timePlaces(this.#columns).includes(column)),
      },
      caseIds: texts.slice(1),
      caseOfEvent: placesOf(codes),
      activity: activities.finish(events),
      time: times?.times,
      offsets: times?.offsets,
      began: this.#start?.finish(events, this.#time).times,
      eventColumns: builders.filter(
        (builder) => builder !== cases && builder !== activities && !unnamedAndEmpty(builder),
      ),
      caseColumns: [],
      likelyMark,
      strayEvents: 0,
    };
    return assembleLog(parts, this.#settings);
  }

  /** An exact copy is told without searching it for known names, which is slow. */
  #isHeader(cells: readonly Cell[]): boolean {
    const { activity } = this.#columns;
    return cells[activity] === this.#names[activity] || isLogHeader(cells.map(cellText));
  }

  #checkWidth(cells: readonly Cell[], line: number): void {
    const { length } = this.#names;
    const { case: caseColumn, activity } = this.#columns;
    const tooShort = cells.length <= Math.max(caseColumn, activity, ...timePlaces(this.#columns));
    if (!tooShort && !cells.slice(length).some(isFilled)) return;
    const remedy = tooShort
      ? `Fill in ${quoted(this.#names[cells.length])} and what follows, or remove the row.`
      : "Put quotes around values that hold the separator.";
    const problem = `the row ${quoted(cells.map(cellText).join(" | "))} has ${cells.length} of ${length} columns`;
    throw lineError("wrong-row-width", this.#settings.file, line, `${problem}. ${remedy}`, {
      cells: cells.length,
      columns: length,
    });
  }

  #gap(what: string, column: number, line: number): InputError {
    const problem = `the row has no ${what} in ${quoted(this.#names[column])}`;
    return lineError("missing-value", this.#settings.file, line, `${problem}. Fill it in, or remove the row.`, {
      column: this.#names[column],
    });
  }
}

/** The place of each event's case, from the code of its id. A loop is several times as fast as `map`. */
function placesOf(codes: Int32Array): Int32Array {
  const places = new Int32Array(codes.length);
  for (let event = 0; event < codes.length; event++) places[event] = codes[event] - 1;
  return places;
}

function timePlaces({ time, start }: TableColumns): number[] {
  return [time?.column, time?.clock, time?.half, start?.column, start?.clock, start?.half].filter(
    (column) => column !== undefined,
  );
}
