import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import { nearestInWords, quoted } from "../../core/words.ts";
import { wallTimeIn } from "../../ingest/time/date-attributes.ts";
import { spanOf } from "../../ingest/time/timestamps.ts";
import { matcherOf } from "../../log/column-names.ts";
import type { Attribute } from "../../log/log.ts";
import { DAY, HOUR, MINUTE } from "../../log/time-units.ts";
import { categoryOf, parseNumber } from "../../log/values.ts";
import { compares, type Operator } from "../conditions.ts";
import { datesOf, numberReader, perText } from "../events/columns.ts";
import { type Kind, type Operand, timeOfDay } from "../events/operands.ts";
import { isPattern, type Name, type Scope, spellingOf } from "../scope.ts";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const CLOCK = /^([01]?\d|2[0-4]):([0-5]\d)$/;

export const numberIn = (text: string): number => (text.includes(",") ? Number.NaN : parseNumber(text, "."));
export const isDate = (text: string): boolean => Number.isNaN(numberIn(text)) && !Number.isNaN(wallTimeIn(text));

const weekdayIn = (text: string): number =>
  ((text.length > 2 && WEEKDAYS.findIndex((day) => day.startsWith(text.toLowerCase())) + 1) || Number.NaN) - 1;

/** How a value of each kind is written, with an example. */
const LITERALS: Record<Exclude<Kind, "text">, [read: (text: string) => number, example: string]> = {
  number: [numberIn, "a number such as 1250.5"],
  date: [wallTimeIn, "a date such as 2024-03-14"],
  time: [wallTimeIn, "a time such as 18:30 or 2024-03-14 18:30"],
  weekday: [weekdayIn, "a day such as Saturday"],
  span: [spanOf, "a time such as 30 days"],
};

/** Turns what an operand reads into a number of some kind. */
export function measureOf(scope: Scope, { column }: Operand, kind: Kind, operator: Operator): (read: number) => number {
  const atPrecision = (value: number): number => (kind === "date" ? Math.floor(value / DAY) * DAY : value);
  if (!column) return atPrecision;
  const isTime = kind === "date" || kind === "time";
  if (isTime) scope.dateColumns.add(column);
  const dates = isTime ? datesOf(scope.log, column) : undefined;
  const valueAt = dates ? (code: number) => dates()[code] : numberReader(column);
  if (column.texts.length > 1 && column.texts.every((_, code) => Number.isNaN(valueAt(code))))
    throw new InputError(
      "column-without-numbers",
      `${quoted(column.name)} holds no ${isTime ? "dates" : "numbers"} to compare with ${operator}. Use = or !=.`,
      { column: column.name, operator },
    );
  return (code) => atPrecision(valueAt(code));
}

/** Tests an operand against values that the rule gives, which are alternatives for = and !=. */
export function literalTest(
  scope: Scope,
  left: Operand,
  operator: Operator,
  values: Name[],
): (read: number) => boolean {
  const isEquality = operator === "=" || operator === "!=";
  const { column } = left;
  const isDated = column?.type === "date" || (column?.type !== "number" && isDate(values[0].text));
  const ofColumn = isEquality && (column?.type !== "number" || values.some(isPattern)) ? "text" : "number";
  const kind = left.kind ?? (isDated && (!isEquality || values.every(({ text }) => isDate(text))) ? "time" : ofColumn);
  if (kind === "text") {
    if (!column || !isEquality) throw wrongValue(left, "= or !=", operator);
    return textTest(scope, column, values, operator === "=");
  }
  const [, hours, minutes] = (kind === "time" && CLOCK.exec(values[0].text)) || [];
  if (hours) return (wall) => compares(timeOfDay(wall), operator, Number(hours) * HOUR + Number(minutes) * MINUTE);
  const [read, example] = LITERALS[kind];
  const limits = values.map(({ text }) => read(text));
  const unread = values[limits.findIndex(Number.isNaN)];
  if (unread) throw wrongValue(left, example, unread.text);
  // A date without a time stands for its whole day.
  const isWholeDay = kind === "time" && values.every(({ text }) => !text.includes(":"));
  const measure = measureOf(scope, left, isWholeDay ? "date" : kind, operator);
  if (isEquality) return (value) => limits.includes(measure(value)) === (operator === "=");
  return (value) => compares(measure(value), operator, limits[0]);
}

export function wrongValue({ name }: Operand, wanted: string, value: string): InputError {
  return new InputError("not-a-number", `Compare ${quoted(name)} with ${wanted}, not with ${quoted(value)}.`, {
    column: name,
    value,
  });
}

export function textTest(scope: Scope, column: Attribute, values: Name[], wanted: boolean): (code: number) => boolean {
  const isWild = (value: Name): boolean => isPattern(value) && !column.texts.includes(value.text);
  const textsOf = (names: Name[]): string[] => names.map(({ text }) => text);
  const plain = values.filter((value) => !isWild(value));
  const exact = new Set(textsOf(plain.filter(({ isExact }) => isExact)));
  const spelled = new Set(textsOf(plain.filter(({ isExact }) => !isExact)).map(spellingOf));
  const patterns = textsOf(values.filter(isWild));
  const fits = patterns.length ? matcherOf(patterns) : undefined;
  const matches = perText(
    column,
    (text) => spelled.has(spellingOf(text)) || (exact.size > 0 && exact.has(categoryOf(text))) || !!fits?.(text),
  );
  const present = new Set(column.texts.filter((_, code) => matches(code)).map(spellingOf));
  for (const { text } of plain.filter((value) => !present.has(spellingOf(value.text)))) {
    const near = nearestInWords(text, column.texts.slice(1, 50_000));
    const fields = { column: column.name, value: text };
    scope.notify(
      message("absent-value", `${quoted(column.name)} never has the value ${quoted(text)}. ${near}`, fields),
    );
  }
  return (code) => matches(code) === wanted;
}
