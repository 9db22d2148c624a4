import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import { thousands } from "../../core/words.ts";
import type { EventLog, Layout } from "../../log/log.ts";
import { assembleLog } from "../assemble.ts";
import { TextColumnBuilder } from "../columns/text-column.ts";
import { LIMITS } from "../limits.ts";
import { BadRows, missingValue, type RowFault, widthFault } from "../rows/bad-rows.ts";
import { casesIn, hasOddKey, isBlank, joinedId } from "../rows/case-ids.ts";
import { RowTimes } from "../rows/row-times.ts";
import { placesOf } from "../rows/time-columns.ts";
import { isTotalLabel, looksLikeTotal, TOTALS } from "../rows/total-rows.ts";
import type { ReadSettings } from "../settings.ts";
import { type Cell, cellText, trimmedTexts } from "./cells.ts";
import { type CodedRows, cellAt, cellsBetween, hasText } from "./coded-rows.ts";
import { columnLayout, columnNames, findColumns, isLogHeader, type TableColumns } from "./table-columns.ts";
import type { Batch } from "./table-source.ts";

/** Turns the rows of a table into a log. */
export class TableLog {
  readonly #settings: ReadSettings;
  readonly #names: readonly string[];
  readonly #columns: TableColumns;
  /** By column; empty for the times and for what is ignored. */
  readonly #texts: (TextColumnBuilder | undefined)[];
  /** Each is one of those, unless it is made of several columns or of their names. */
  readonly #cases: TextColumnBuilder;
  readonly #activities: TextColumnBuilder;
  readonly #times: RowTimes;
  /** The columns of the case and the activity, and those with the times too. */
  readonly #keys: readonly number[];
  readonly #needed: readonly number[];
  /** Header cells that are only a trailing separator need no value below them. */
  readonly #width: number;
  readonly #badRows = new BadRows();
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
    this.#keys = [...columns.case, columns.activity].filter((column) => column !== undefined);
    this.#needed = [...this.#keys, ...placesOf(columns.time, columns.start, ...columns.steps)];
    const { caseColumn, activityColumn } = columnLayout(names, columns);
    this.#cases = new TextColumnBuilder(caseColumn);
    this.#activities = new TextColumnBuilder(activityColumn);
    this.#texts = names.map((name, column) => {
      if (column === columns.activity) return this.#activities;
      if (columns.case.length === 1 && column === columns.case[0]) return this.#cases;
      const isTime = this.#needed.includes(column) && !columns.case.includes(column);
      return isTime || settings.isIgnored(name) ? undefined : new TextColumnBuilder(name);
    });
    this.#times = new RowTimes(names, columns, firstRows, settings);
  }

  /** The columns that hold a whole time each. */
  get timeColumns(): number[] {
    return this.#times.wholeColumns;
  }

  add(cells: readonly Cell[], line: number): void {
    const [texts, key] = [this.#texts, this.#keys[0]];
    if (cells[key] === this.#names[key] && this.#isHeader(cells)) {
      this.#repeatedHeaders ??= { line, count: 0 };
      this.#repeatedHeaders.count++;
      return;
    }
    const first = this.#events;
    // A case that has not got to its last steps may end early.
    const fault =
      (cells.length === texts.length
        ? undefined
        : widthFault(cells, this.#names, this.#columns.steps.length ? this.#keys : this.#needed)) ??
      this.#keyFault(cells) ??
      this.#addEvents(cells, line);
    if (fault) this.#reject(fault, cells, line);
    const width = Math.min(cells.length, texts.length);
    for (let event = first; event < this.#events; event++)
      for (let column = 0; column < width; column++) texts[column]?.set(event, cellText(cells[column]));
  }

  addBatch(batch: Batch): void {
    const { coded, lines } = batch;
    if (coded && !this.#columns.steps.length && this.#isRegular(coded)) this.#addByColumn(coded, lines);
    else for (const [at, row] of batch.rows.entries()) this.add(row, lines[at]);
  }

  /** Whether each row has the full width and is no header, and no text can pass a limit. Then no error depends on order. */
  #isRegular(rows: CodedRows): boolean {
    const { texts, cells, starts, ends } = rows;
    if (this.#texts.some((column) => column && column.texts.length + starts.length > LIMITS.distinctValues))
      return false;
    const [width, key] = [this.#names.length, this.#keys[0]];
    for (let row = 0; row < starts.length; row++) {
      const end = starts[row] + width;
      if (end > ends[row] || hasText(rows, end, ends[row])) return false;
      if (texts[cells[starts[row] + key]] === this.#names[key]) return false;
    }
    return texts.every((text) => text.length <= LIMITS.valueLength);
  }

  #addByColumn(rows: CodedRows, lines: readonly number[]): void {
    const first = this.#events;
    const mayBeOdd = this.#keys.some((column) => hasOddKey(rows, column));
    const isFaultless = !mayBeOdd && this.#columns.case.length === 1 && this.#times.setAll(first, rows);
    if (isFaultless) this.#events += lines.length;
    const kept = isFaultless ? rows : this.#goodRows(rows, lines, mayBeOdd);
    const codes = new Int32Array(rows.texts.length).fill(-1);
    for (const [column, builder] of this.#texts.entries()) builder?.setColumn(first, kept, column, codes);
  }

  /** Adds the events of each row that has no fault, and returns those rows. */
  #goodRows(rows: CodedRows, lines: readonly number[], mayBeOdd: boolean): CodedRows {
    const { starts, ends } = rows;
    const needed = this.#needed;
    const neededCells = this.#names.map((): Cell => "");
    const badStarts = new Set<number>();
    for (let row = 0; row < starts.length; row++) {
      for (let at = 0; at < needed.length; at++) neededCells[needed[at]] = cellAt(rows, starts[row] + needed[at]);
      const fault = (mayBeOdd ? this.#keyFault(neededCells) : undefined) ?? this.#addEvents(neededCells, lines[row]);
      if (!fault) continue;
      this.#reject(fault, cellsBetween(rows, starts[row], ends[row]), lines[row]);
      badStarts.add(starts[row]);
    }
    return badStarts.size ? { ...rows, starts: starts.filter((start) => !badStarts.has(start)) } : rows;
  }

  #keyFault(cells: readonly Cell[]): RowFault | undefined {
    const blank = this.#keys.find((column) => isBlank(cells[column]));
    const { activity } = this.#columns;
    if (blank !== undefined) return missingValue(blank === activity ? "activity" : "case id", this.#names[blank]);
    // Totals may have a count and a latest date where an event has its activity and time.
    const isCount = (): boolean => activity === undefined || /^\d+$/.test(cellText(cells[activity]));
    return isTotalLabel(cellText(cells[this.#keys[0]])) && isCount() ? TOTALS : undefined;
  }

  /** Adds the events of a row with their times. It reads only the needed cells, and sets no column of `#texts`. */
  #addEvents(cells: readonly Cell[], line: number): RowFault | undefined {
    const columns = this.#columns;
    const fault = this.#times.set(this.#events, cells, line);
    if (fault) return fault;
    const first = this.#events;
    if (columns.activity !== undefined) this.#events++;
    else for (const step of this.#times.stepsDone) this.#activities.set(this.#events++, step);
    for (let event = first; columns.case.length > 1 && event < this.#events; event++)
      this.#cases.set(event, joinedId(columns.case.map((column) => cells[column])));
    return undefined;
  }

  #reject(fault: RowFault, cells: readonly Cell[], line: number): void {
    this.#badRows.add(fault, line, this.#events, fault === TOTALS || looksLikeTotal(trimmedTexts(cells), this.#needed));
  }

  finish(format: Layout["format"], likelyMark: "." | ","): EventLog {
    const [names, events, settings] = [this.#names, this.#events, this.#settings];
    const { file, notices, choices } = settings;
    const skippedRows = this.#badRows.finish(file, events, choices.skipBadRows ?? false, notices);
    const cases = casesIn(this.#cases.finish(events), notices);
    if (this.#repeatedHeaders) {
      const { line, count } = this.#repeatedHeaders;
      const more = count > 1 ? `, and ${thousands(count - 1)} more` : "";
      notices.push(message("repeated-header", `Skipped the repeated header on line ${line}${more}.`, { line, count }));
    }
    const { order, ...times } = this.#times.finish(events, notices);
    const isAttribute = (builder: TextColumnBuilder | undefined, column: number): builder is TextColumnBuilder =>
      builder !== undefined &&
      ![this.#cases, this.#activities].includes(builder) &&
      (builder.texts.length > 1 || column < this.#width);
    const parts = {
      layout: {
        format,
        ...columnLayout(names, this.#columns),
        dateOrder: order,
        ignored: names.filter((_, column) => !this.#texts[column] && !this.#needed.includes(column)),
        ...(skippedRows > 0 && { skippedRows }),
      },
      ...cases,
      ...times,
      activity: this.#activities.finish(events),
      eventColumns: this.#texts.filter(isAttribute),
      caseColumns: [],
      likelyMark,
      strayEvents: 0,
      areRows: true,
    };
    return assembleLog(parts, settings);
  }

  /** An exact copy is told without searching it for known names, which is slow. */
  #isHeader(cells: readonly Cell[]): boolean {
    const other = this.#needed[this.#columns.case.length];
    return cells[other] === this.#names[other] || isLogHeader(cells.map(cellText));
  }
}
