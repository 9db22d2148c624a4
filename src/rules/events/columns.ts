import { InputError } from "../../core/errors.ts";
import { once } from "../../core/once.ts";
import { quoted } from "../../core/words.ts";
import { datesIn } from "../../ingest/time/date-attributes.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
import { numbersOf, parseNumber } from "../../log/values.ts";
import type { Trace } from "../rule.ts";
import { spellingOf } from "../scope.ts";

/** Works something out from the texts of a column, and again when they change, as a monitor's do from case to case. */
function perTexts<T>(column: Pick<Attribute, "texts">, make: (texts: readonly string[]) => T): () => T {
  let madeFrom: readonly string[] | undefined;
  let made: T;
  return () => {
    if (column.texts !== madeFrom) [made, madeFrom] = [make(column.texts), column.texts];
    return made;
  };
}

/** So few texts are quicker worked out again than looked up. */
const FEW_TEXTS = 16;

/** Works something out once for each code of a column. A monitor adds texts as a case grows. */
export function perText<T>(column: Pick<Attribute, "texts">, make: (text: string) => T): (code: number) => T {
  const tables = new WeakMap<readonly string[], T[]>();
  const tableNow = perTexts(column, (texts): T[] => (texts.length > FEW_TEXTS ? once(tables, texts, () => []) : []));
  return (code) => {
    const table = tableNow();
    while (table.length <= code) table.push(make(column.texts[table.length]));
    return table[code];
  };
}

export const spellingsOf = (column: Attribute): ((code: number) => string) => perText(column, spellingOf);

/** The number that each code stands for, or NaN. The table that all rules share lacks the texts added since. */
export function numberReader(column: Attribute): (code: number) => number {
  const table = perTexts(column, () => numbersOf(column));
  return (code) => table()[code] ?? parseNumber(column.texts[code] ?? "", column.decimalMark);
}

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
