import { InputError } from "../../core/errors.ts";
import { message, option, said } from "../../core/messages.ts";
import { folded, listed, quoted } from "../../core/words.ts";
import { chosenColumn, columnsNamedFor, type Role } from "../../log/column-names.ts";
import { findWholeName } from "../../log/log.ts";
import type { ReadSettings } from "../settings.ts";
import {
  isClockColumn,
  isHalfColumn,
  lacksClock,
  lacksHalf,
  type Moment,
  momentText,
  partnerOf,
} from "../time/clock-columns.ts";
import { looksLikeDate, looksLikeTime } from "../time/timestamps.ts";
import { filledCells } from "./cells.ts";
import { likeliestActivity, likeliestCase, mostVaried } from "./column-guesses.ts";
import type { TextRows } from "./table-source.ts";

/** The places of the columns that make a table an event log. */
export interface TableColumns {
  readonly case: number;
  readonly activity: number;
  readonly time?: Moment;
  readonly start?: Moment;
}

export function isLogHeader(row: readonly string[]): boolean {
  return (["case", "activity", "time"] as const).filter((role) => columnsNamedFor(role, row).length).length >= 2;
}

/** The header is the first row with known names or, failing that, the first that is as full as the data. */
export function headerRow(rows: TextRows): number {
  const named = rows.slice(0, 50).findIndex((row) => isLogHeader(row) && !row.some(looksLikeDate));
  if (named >= 0) return named;
  const usual = rows.map(filledCells).sort((a, b) => a - b)[rows.length >> 1];
  return rows.findIndex((row) => filledCells(row) >= Math.min(usual, Math.max(3, usual - 1)));
}

/** Header cells as names that are present and distinct. */
export function columnNames(header: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return header.map((cell, column) => {
    const name = cell || `column ${column + 1}`;
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

/** Finds the columns by the user's choice, then by a model's memory, then by name, then by what they hold. */
export function findColumns(names: readonly string[], rows: TextRows, settings: ReadSettings): TableColumns {
  const { file, choices, remembered, notices } = settings;
  const free = new Set(names.keys());
  for (const column of free) if (settings.isIgnored(names[column])) free.delete(column);
  const values = (column: number): string[] => rows.map((row) => row[column] ?? "").filter(Boolean);
  const holds = (test: (text: string) => boolean) => (column: number) =>
    values(column).filter(test).length > values(column).length / 2;
  const take = (column: number | undefined): number | undefined => {
    if (column !== undefined) free.delete(column);
    return column;
  };
  const named = (role: Role): number[] => columnsNamedFor(role, names).filter((column) => free.has(column));
  const told = (role: "case" | "activity" | "time"): number | undefined => {
    const chosen = choices[`${role}Column`];
    if (chosen !== undefined) return take(chosenColumn(file, names, chosen, `${role}Column`));
    // Not by its bare name, under which XES's case and activity are one.
    const recalled = findWholeName(names, remembered?.[`${role}Column`] ?? "");
    return free.has(recalled) ? take(recalled) : undefined;
  };
  const guessed = (role: Role, column: number | undefined): number | undefined => {
    if (column === undefined) return undefined;
    notices.push(
      message(
        "column-guessed",
        said`Took ${quoted(names[column])} as the ${role} column. If that is wrong, give ${option(`${role}Column`)}.`,
        { role, column: names[column] },
      ),
    );
    return take(column);
  };

  let [caseColumn, activity, time] = [told("case"), told("activity"), told("time")];
  caseColumn ??= take(named("case")[0]);
  activity ??= take(named("activity")[0]);
  const clocks = [...names.keys()].filter(
    (column) => (free.has(column) || column === time) && isClockColumn(names[column], values(column)),
  );
  const isMoment = (column: number): boolean => {
    const given = rows.map((row) => momentText([row[column] ?? ""], { column: 0 })).filter(Boolean);
    return !clocks.includes(column) && given.filter(looksLikeTime).length > given.length / 2;
  };
  if (time !== undefined && clocks.includes(time))
    time = take(partnerOf(time, [...free].filter(isMoment), names)) ?? time;
  time ??= take(named("time").find(isMoment));
  let start = take(named("start").find(isMoment));
  if (time === undefined) [time, start] = [start, undefined];
  time ??= guessed("time", mostVaried([...free].filter(holds(looksLikeDate)), values));
  // A column with the name of a time but other contents is refused row by row, which names the value.
  time ??= take(named("time")[0]);
  const [end, begin] = [time, start].map((column): Moment | undefined => {
    if (column === undefined) return undefined;
    const others = clocks.filter((clock) => clock !== column);
    const clock = lacksClock(values(column)) ? take(partnerOf(column, others, names)) : undefined;
    const halves = lacksHalf(values(clock ?? column)) ? [...free].filter((other) => isHalfColumn(values(other))) : [];
    return { column, clock, half: take(partnerOf(column, halves, names)) };
  });
  const unreadClock = named("time").find((column) => /^(event)?(time|zeit)$/.test(folded(names[column])));
  if (
    end &&
    end.clock === undefined &&
    lacksClock(values(end.column)) &&
    holds(looksLikeDate)(end.column) &&
    unreadClock !== undefined &&
    values(unreadClock).length
  ) {
    const [name, example] = [names[unreadClock], values(unreadClock)[0]].map(quoted);
    const problem = `${quoted(names[end.column])} has no time of day, and ${example} in ${name} is not clearly one`;
    throw new InputError(
      "unclear-time-of-day",
      said`${file}: ${problem}. Write it like 15:04:05, or add ${option("ignore", names[unreadClock])}.`,
      { file, column: names[unreadClock], value: values(unreadClock)[0] },
    );
  }

  const filled = (): number[] => [...free].filter((column) => values(column).length >= 0.99 * rows.length);
  const candidates = (): number[] =>
    filled().filter((column) => !holds(looksLikeDate)(column) && column !== named("resource")[0]);
  caseColumn ??= guessed("case", likeliestCase(candidates(), names, values));
  if (caseColumn === undefined) throw notFound(file, "case", names);
  activity ??= guessed("activity", likeliestActivity(candidates(), caseColumn, rows));
  if (activity === undefined) throw notFound(file, "activity", names);
  if (new Set([caseColumn, activity, time]).size < 3) {
    throw new InputError(
      "same-column-twice",
      `${file}: the case, activity and time must be different columns. Check the options.`,
      { file },
    );
  }
  return { case: caseColumn, activity, time: end, start: begin };
}

function notFound(file: string, role: Role, names: readonly string[]): InputError {
  return new InputError(
    "column-not-found",
    said`${file}: found no ${role} column among ${listed(names, 30)}. Name it with ${option(`${role}Column`)}.`,
    { file, role, columns: names },
  );
}
