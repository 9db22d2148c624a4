import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { parseStamp, Stamp, wallTime } from "../../ingest/time/timestamps.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
import type { DateOrder } from "../../log/time-units.ts";
import type { Trace } from "../rule.ts";
import { spellingOf } from "../scope.ts";

/** Works something out from the texts of a column, and again when they change, as a monitor's do from case to case. */
export function perTexts<T>(column: Pick<Attribute, "texts">, make: (texts: readonly string[]) => T): () => T {
  let madeFrom: readonly string[] | undefined;
  let made: T;
  return () => {
    if (column.texts !== madeFrom) [made, madeFrom] = [make(column.texts), column.texts];
    return made;
  };
}

export const spellingsOf = (column: Attribute): (() => string[]) => perTexts(column, (texts) => texts.map(spellingOf));

export function codeReader(log: EventLog, column: Attribute): (trace: Trace, at: number) => number {
  return ({ caseIndex }, at) => column.codes[column.perCase ? caseIndex : log.caseStart[caseIndex] + at];
}

const stamp = new Stamp();

/** The time on the clock that a text shows, or NaN. A date such as 03/04/2024 needs an `order`. */
export function wallTimeIn(text: string, order?: DateOrder): number {
  if (!parseStamp(text, stamp)) return Number.NaN;
  return stamp.open && !order ? Number.NaN : wallTime(stamp, order ?? "year-first");
}

/** The dates of a column, in the order of day and month that reads most of them, or else in that of the log's times. */
export function datesOf(log: EventLog, column: Attribute): () => number[] {
  return perTexts(column, (texts) => {
    const inOrder = (order: DateOrder): number[] => texts.map((text) => wallTimeIn(text, order));
    const [dayFirst, monthFirst] = [inOrder("day-first"), inOrder("month-first")];
    const lead = dayFirst.filter(Number.isFinite).length - monthFirst.filter(Number.isFinite).length;
    if (lead) return lead > 0 ? dayFirst : monthFirst;
    if (log.layout.dateOrder) return inOrder(log.layout.dateOrder);
    const unclear = texts.find((_, code) => !Object.is(dayFirst[code], monthFirst[code]));
    if (unclear === undefined) return dayFirst;
    throw new InputError(
      "unclear-date",
      `${quoted(unclear)} in ${quoted(column.name)} could be two dates. Write the column's dates like 2024-03-14.`,
      { column: column.name, value: unclear },
    );
  });
}
