import { columnOperand, counting, EVENT_FACTS, type Operand } from "../events/operands.ts";
import type { Name, Scope } from "../scope.ts";
import { Scanner } from "./scanner.ts";

/** A name without quotes runs up to an operator or a word of the language. */
export const BARE_NAME =
  /^.+?(?=\s*[<>=![)]|\s+(?:is|like|between|and|or|by|within|where|over|not\s+in)\b|\s+in\s*[{[(]|\s+[-+*]\s|\s*[+*]\s*[\d.]|$)/i;
/** But any column can stand before an operator as it is spelled. */
const WHOLE_COLUMN = /^[^["'“‘]+?(?=\s*[<>=!]|\s+in\s*[{[(])/;
const COUNTS = new Map([
  ["count", 0],
  ["earlier", 1],
]);

export interface Place {
  readonly scanner: Scanner;
  readonly scope: Scope;
  /** After `where`, the facts of an event such as `hour` go before columns of the same name. */
  readonly isAtEvent: boolean;
}

/** Reads `amount`, `latest amount`, `amount[Pay]` or `amount of Pay`. Without `isNeeded`, it leaves an unknown name. */
export function takeOperand(place: Place, isNeeded: boolean): Operand | undefined {
  const { scanner, scope, isAtEvent } = place;
  const start = scanner.rest;
  const whole = WHOLE_COLUMN.exec(start)?.[0] ?? "";
  const column = isAtEvent && EVENT_FACTS.has(whole.toLowerCase()) ? undefined : scope.findColumn(whole);
  if (column && isNeeded) {
    scanner.skip(whole.length);
    return columnOperand(scope.log, column);
  }
  const isLatest = !scope.findColumn(BARE_NAME.exec(start)?.[0] ?? "") && scanner.take(/^latest\s/i) !== undefined;
  const { name, activities } = nameAndActivities(place);
  if (!isNeeded && !isKnown(scope, name, activities !== undefined)) {
    scanner.rest = start;
    return undefined;
  }
  const word = name.isQuoted ? "" : name.text.toLowerCase();
  const [steps, lag] = [activities && scope.activities(activities), COUNTS.get(word)];
  if (steps && lag !== undefined) return { name: word, kind: "number", read: counting(steps, lag), isCount: true };
  const fact = isAtEvent || !scope.findColumn(word) ? EVENT_FACTS.get(word) : undefined;
  const operand = fact ? { ...fact(scope), name: word } : columnOperand(scope.log, scope.column(name.text));
  return { ...operand, steps, isLatest };
}

export function isKnown(scope: Scope, { text, isQuoted }: Name, hasActivities: boolean): boolean {
  const word = isQuoted ? "" : text.toLowerCase();
  return EVENT_FACTS.has(word) || (hasActivities && (scope.isOpen || COUNTS.has(word))) || !!scope.findColumn(text);
}

function nameAndActivities({ scanner, scope }: Place): { name: Name; activities?: Name[] } {
  const start = scanner.rest;
  const name = scanner.name(BARE_NAME, "a template or a comparison");
  if (scanner.take(/^\[/)) return { name, activities: scanner.bracketed() };
  if (name.isQuoted) return { name, activities: scanner.take(/^(of|at)\s/i) && scanner.names(BARE_NAME) };
  if (scope.findColumn(name.text)) return { name };
  for (const { index, 0: word } of name.text.matchAll(/\s(?:of|at)\s/gi)) {
    const head = { text: name.text.slice(0, index).trim(), isQuoted: false };
    if (!isKnown(scope, head, true)) continue;
    scanner.rest = new Scanner(start.slice(index + word.length)).rest;
    return { name: head, activities: scanner.names(BARE_NAME) };
  }
  return { name };
}
