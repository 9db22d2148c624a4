import { InputError } from "../core/errors.ts";
import { type Message, message } from "../core/messages.ts";
import { nearestInWords, quoted } from "../core/words.ts";
import { type Attribute, codesInCase, type EventLog } from "../log/log.ts";
import { categoryOf, numbersOf, parseNumber } from "../log/values.ts";
import { and, foundAt, not, type Rule, type Trace } from "./rule.ts";

export type Operator = "=" | "!=" | "<" | "<=" | ">" | ">=";

/** A quantity that only grows as the case runs, read after the event at `index`, or at `openUntil` after the last. */
type Growing = (trace: Trace, index: number) => number;

export const DURATION: Growing = ({ times, began, openUntil }, index) => (times[index] ?? openUntil) - began;
export const LENGTH: Growing = ({ times }, index) => Math.min(index + 1, times.length);

/** Compares the final value of a growing quantity, which is settled as soon as it passes `limit`. */
export function growthCondition(quantity: Growing, operator: Operator, limit: number): Rule {
  const reaches =
    (passed: (value: number) => boolean): Rule =>
    (trace) => {
      const { length } = trace.times;
      let at = 0;
      while (at <= length && !passed(quantity(trace, at))) at++;
      return foundAt(at > length ? -1 : at, trace.beganEarlier || Number.isNaN(quantity(trace, length)));
    };
  const above = reaches((value) => value > limit);
  const atLeast = reaches((value) => value >= limit);
  const equal = and(atLeast, not(above));
  return { ">": above, ">=": atLeast, "<": not(atLeast), "<=": not(above), "=": equal, "!=": not(equal) }[operator];
}

/** Holds when the case, or any of its events, has a value that passes. `values` are alternatives for = and !=. */
export function attributeCondition(
  log: EventLog,
  attribute: Attribute,
  operator: Operator,
  values: string[],
  onNotice: (notice: Message) => void,
): Rule {
  const passes =
    operator === "=" || operator === "!="
      ? equalTo(attribute, values, onNotice).map((equal, code) => code > 0 && equal === (operator === "="))
      : comparedWith(attribute, operator, values[0]);
  const { codes, perCase } = attribute;
  if (perCase) return ({ caseIndex }) => ({ holds: passes[codes[caseIndex]], settledAt: 0 });
  return ({ caseIndex, beganEarlier }) => {
    const caseCodes = codesInCase(log, attribute, caseIndex);
    const unseen = beganEarlier && !(attribute.level === "case" && caseCodes.some(Boolean));
    return foundAt(
      caseCodes.findIndex((code) => passes[code]),
      unseen,
    );
  };
}

function equalTo(attribute: Attribute, values: readonly string[], onNotice: (notice: Message) => void): boolean[] {
  if (attribute.type === "number") {
    const wanted = values.map((value) => numberIn(attribute, value));
    return Array.from(numbersOf(attribute), (number) => wanted.includes(number));
  }
  const spelling = (text: string): string => categoryOf(text).toLowerCase();
  const spellings = attribute.texts.map(spelling);
  for (const absent of values.filter((value) => !spellings.includes(spelling(value)))) {
    const near = nearestInWords(absent, attribute.texts.slice(1));
    onNotice(
      message("absent-value", `${quoted(attribute.name)} never has the value ${quoted(absent)}. ${near}`, {
        column: attribute.name,
        value: absent,
      }),
    );
  }
  const wanted = new Set(values.map(spelling));
  return spellings.map((text) => wanted.has(text));
}

function comparedWith(attribute: Attribute, operator: "<" | "<=" | ">" | ">=", value: string): boolean[] {
  const limit = numberIn(attribute, value);
  const numbers = numbersOf(attribute);
  if (numbers.length > 1 && numbers.every(Number.isNaN)) {
    throw new InputError(
      "column-without-numbers",
      `${quoted(attribute.name)} holds no numbers to compare with ${operator}. Use = or !=.`,
      { column: attribute.name, operator },
    );
  }
  const side = operator.startsWith(">") ? 1 : -1;
  return Array.from(numbers, (number) => side * (number - limit) > 0 || (number === limit && operator.endsWith("=")));
}

function numberIn(attribute: Attribute, value: string): number {
  const number = value.includes(",") ? Number.NaN : parseNumber(value, ".");
  if (!Number.isNaN(number)) return number;
  throw new InputError(
    "not-a-number",
    `Compare ${quoted(attribute.name)} with a number such as 1250.5, not with ${quoted(value)}.`,
    { column: attribute.name, value },
  );
}
