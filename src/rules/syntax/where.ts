import { after, before, directlyAfter } from "../events/clauses.ts";
import { type EventTest, eventTest } from "../events/comparisons.ts";
import type { Scope } from "../scope.ts";
import { needComparison } from "./comparison.ts";
import type { Scanner } from "./scanner.ts";
import { OPENING, templateNamed } from "./templates.ts";

const ACTIVITY = /^.+?(?=\s+(?:and|or)\s|\s*\)|$)/i;
/** How the parts of a rule begin that are about a whole case, besides templates. */
const ABOUT_CASE =
  /^((event|first|duplicate)\s*\[|(duration|length|first activity|last activity)\s*[<>=!]|sum\s+of\s|count\s+by\s)/i;

/** Reads the conditions after `where`, if it comes next. They end before the next part that is about the whole case. */
export function takeWhere(scanner: Scanner, scope: Scope): EventTest | undefined {
  const isAboutCase = (text: string): boolean => {
    const term = text.replace(/^(?:not\b|[\s(])+/i, "");
    return ABOUT_CASE.test(term) || templateNamed(OPENING.exec(term)?.[1] ?? "", scope) !== undefined;
  };
  const joined = (word: RegExp, part: () => EventTest, decisive: boolean): EventTest => {
    const parts = [part()];
    while (word.test(scanner.rest) && !isAboutCase(scanner.rest.replace(word, ""))) {
      scanner.take(word);
      parts.push(part());
    }
    if (parts.length === 1) return parts[0];
    return (trace) => {
      const tests = parts.map((test) => test(trace));
      return (at) => {
        let outcome: boolean | undefined = !decisive;
        for (const passes of tests) {
          const holds = passes(at);
          if (holds === decisive) return decisive;
          if (holds === undefined) outcome = undefined;
        }
        return outcome;
      };
    };
  };
  const alternatives = (): EventTest => joined(/^or\b/i, () => joined(/^and\b/i, term, false), true);
  const term = (): EventTest => {
    if (isAboutCase(scanner.rest))
      throw scanner.expected("a condition on the event", "Event[Pay] where hour >= 20 and not after Approve");
    if (scanner.take(/^\(/)) {
      const test = scanner.nested(alternatives);
      scanner.need(/^\)/, '")"');
      return test;
    }
    if (scanner.take(/^not\b/i)) {
      const test = scanner.nested(term);
      return (trace) => {
        const passes = test(trace);
        return (at) => {
          const holds = passes(at);
          return holds === undefined ? undefined : !holds;
        };
      };
    }
    const [order, directly, earlier] = scanner.take(/^(?:(directly\s+)?(after)|before)(?=[\s[])/i) ?? [];
    if (!order) return eventTest(needComparison({ scanner, scope, isAtEvent: true }));
    const steps = scope.activities(scanner.take(/^\[/) ? scanner.bracketed() : scanner.names(ACTIVITY));
    scope.looksAhead ||= !earlier;
    return (directly ? directlyAfter : earlier ? after : before)(steps);
  };
  return scanner.take(/^where\b/i) && alternatives();
}
