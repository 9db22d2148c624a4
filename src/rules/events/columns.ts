import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { datesIn } from "../../ingest/time/date-attributes.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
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

/** The dates of a column, in the order of day and month that reads most of them, or else in that of the log's times. */
export function datesOf(log: EventLog, column: Attribute): () => number[] {
  return perTexts(column, (texts) => {
    const reading = datesIn(texts, log.layout.dateOrder);
    if ("dates" in reading) return reading.dates;
    const { unclear } = reading;
    throw new InputError(
      "unclear-date",
      `${quoted(unclear)} in ${quoted(column.name)} could be two dates. Write the column's dates like 2024-03-14.`,
      { column: column.name, value: unclear },
    );
  });
}
