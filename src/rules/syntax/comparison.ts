import { compares, type Operator } from "../conditions.ts";
import { spellingsOf } from "../events/columns.ts";
import type { Comparison } from "../events/comparisons.ts";
import type { Kind, Operand } from "../events/operands.ts";
import { type Name, spellingOf } from "../scope.ts";
import { isDate, literalTest, measureOf, numberIn, textTest, wrongValue } from "./literals.ts";
import { type Place, takeOperand } from "./operand.ts";
import type { Scanner } from "./scanner.ts";

const VALUE = /^.+?(?=\s+(?:and|or|where)\s|\s*\)|$)/i;
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/i;
const SPELLINGS: [RegExp, Operator][] = [
  [/^(<=|is\s+at\s+most\b)/i, "<="],
  [/^(>=|is\s+at\s+least\b)/i, ">="],
  [/^(!=|<>|is\s+not\b)/i, "!="],
  [/^(<|is\s+(less\s+than|under|before)\b)/i, "<"],
  [/^(>|is\s+(more\s+than|over|after)\b)/i, ">"],
  [/^(==?|is\b)/i, "="],
];

/** The right side is multiplied by `factor`, and `shift` is added. */
interface Margin {
  readonly factor: number;
  readonly shift: number;
  readonly isSpan?: boolean;
}

export function needOperator(scanner: Scanner): Operator {
  const found = SPELLINGS.find(([spelling]) => scanner.take(spelling));
  if (found) return found[1];
  throw scanner.expected("one of = != < <= > >= in, like, between or is empty", "amount > 10000");
}

export const needNumber = (scanner: Scanner): number => Number(scanner.need(NUMBER, "a number")[0]);

export function needComparison(place: Place): Comparison {
  const { scanner, scope } = place;
  const left = takeOperand(place, true) as Operand;
  const against = (operator: Operator, values: Name[]): Comparison["passes"] =>
    literalTest(scope, left, operator, values);
  const empty = scanner.take(/^is\s+(not\s+)?(?:empty|missing|blank)\b/i);
  if (empty) return { left, passes: () => !!empty[1], wantsEmpty: !empty[1] };
  const [, negation, word] = scanner.take(/^(?:is\s+)?(not\s+)?(in(?=\s*[{[(])|like\b|between\b)/i) ?? [];
  if (/in/i.test(word ?? "")) {
    const values = scanner.list(scanner.need(/^[{[(]/, "a list such as {A, B}")[0]);
    return { left, passes: against(negation ? "!=" : "=", values) };
  }
  if (/like/i.test(word ?? "")) {
    const { text } = scanner.name(VALUE, "a pattern such as Acme*");
    if (!left.column) throw wrongValue(left, "= or !=", "like");
    return { left, passes: textTest(scope, left.column, [{ text, isQuoted: false }], !negation) };
  }
  if (word) {
    const from = against(">=", [scanner.name(VALUE, "a value")]);
    scanner.need(/^and\b/i, '"and" with the upper end');
    const to = against("<=", [scanner.name(VALUE, "a value")]);
    return { left, passes: (value) => (from(value, 0) && to(value, 0)) === !negation };
  }
  if (scanner.take(/^-\s/)) {
    const right = takeOperand(place, true) as Operand;
    return between(place, left, needOperator(scanner), right, needShift(scanner, 1));
  }
  const operator = needOperator(scanner);
  const [, percent, side] = scanner.take(/^([\d.]+)\s*%\s+(?:(over|above)|under|below)\b/i) ?? [];
  if (percent) {
    // More than 5% under something is less than 95% of it.
    const turned = side ? operator : (operator.replace(/[<>]/, (sign) => (sign === "<" ? ">" : "<")) as Operator);
    const margin = { factor: 1 + ((side ? 1 : -1) * Number(percent)) / 100, shift: 0 };
    return between(place, left, turned, takeOperand(place, true) as Operand, margin);
  }
  const factor = Number(scanner.take(/^(\d+(?:\.\d+)?)\s*\*\s+(?=\S)/)?.[1] ?? 1);
  const right = factor === 1 ? takeRight(place, left, operator) : takeOperand(place, true);
  if (right) return between(place, left, operator, right, factor === 1 ? takeMargin(scanner) : { factor, shift: 0 });
  return { left, passes: against(operator, [scanner.name(VALUE, "a value")]) };
}

/** The operand on the right, unless what stands there is a value. */
function takeRight(place: Place, { column, kind }: Operand, operator: Operator): Operand | undefined {
  const { scanner, scope } = place;
  const start = scanner.rest;
  const { text, isQuoted } = scanner.name(VALUE, "a value");
  const hasActivities = isQuoted && /^(\[|(of|at)\s)/i.test(scanner.rest);
  scanner.rest = start;
  if (!Number.isNaN(numberIn(text)) || isDate(text)) return undefined;
  const isEquality = operator === "=" || operator === "!=";
  if (column && isEquality && column.type !== "number" && !hasActivities) {
    const wanted = spellingOf(text);
    if (isQuoted || column.texts.some((known) => spellingOf(known) === wanted)) return undefined;
    // A value may hold anything, such as a bracket that never closes.
    if (!/^[^[]*(\[.*\].*)?$/.test(text) && !/\[\s*["{]/.test(text)) return undefined;
  }
  const isName = /^\p{L}/u.test(text) && kind !== "weekday";
  return takeOperand(place, scope.isOpen && isName && !isEquality);
}

function takeMargin(scanner: Scanner): Margin | undefined {
  if (scanner.take(/^\*/)) return { factor: needNumber(scanner), shift: 0 };
  const sign = scanner.take(/^[-+]/)?.[0];
  return sign ? needShift(scanner, sign === "+" ? 1 : -1) : undefined;
}

function needShift(scanner: Scanner, sign: number): Margin {
  const span = scanner.takeSpan();
  if (span !== undefined) return { factor: 1, shift: sign * span, isSpan: true };
  const size = sign * needNumber(scanner);
  return scanner.take(/^%/) ? { factor: 1 + size / 100, shift: 0 } : { factor: 1, shift: size };
}

function between(
  { scanner, scope }: Place,
  left: Operand,
  operator: Operator,
  right: Operand,
  margin?: Margin,
): Comparison {
  const kind = sharedKind([left, right], operator, margin);
  if (kind === "text") {
    if (!left.column || !right.column || margin || !(operator === "=" || operator === "!="))
      throw wrongValue(left, "another text, by = or !=", right.name);
    const isSame = operator === "=";
    if (left.column === right.column) return { left, right, passes: (a, b) => (a === b) === isSame };
    const [ofLeft, ofRight] = [spellingsOf(left.column), spellingsOf(right.column)];
    return { left, right, passes: (a, b) => (ofLeft(a) === ofRight(b)) === isSame };
  }
  if ((kind === "date" || kind === "time") && margin && !margin.isSpan)
    throw scanner.expected("a unit for the time between two dates", "date[Pay] > date[Invoice] + 30 days");
  const { factor = 1, shift = 0 } = margin ?? {};
  const [ofLeft, ofRight] = [left, right].map((side) => measureOf(scope, side, kind, operator));
  return { left, right, passes: (a, b) => compares(ofLeft(a), operator, ofRight(b) * factor + shift, !!margin) };
}

function sharedKind(sides: readonly Operand[], operator: Operator, margin?: Margin): Kind {
  const kinds = sides.flatMap(({ kind }) => kind ?? []);
  if (kinds.includes("date")) return "date";
  if (kinds.length) return kinds[0];
  if (margin?.isSpan || sides.some(({ column }) => column?.type === "date")) return "time";
  const isOrdered = margin !== undefined || (operator !== "=" && operator !== "!=");
  return isOrdered || sides.every(({ column }) => column?.type === "number") ? "number" : "text";
}
