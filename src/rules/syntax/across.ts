import { Tally } from "../across/tally.ts";
import { compares } from "../conditions.ts";
import type { ActivitySet } from "../declare.ts";
import type { Operand } from "../events/operands.ts";
import type { Rule } from "../rule.ts";
import type { Name, Scope } from "../scope.ts";
import { needNumber, needOperator } from "./comparison.ts";
import { measureOf } from "./literals.ts";
import { BARE_NAME, takeOperand } from "./operand.ts";
import { inQuotes, Scanner } from "./scanner.ts";
import { takeWhere } from "./where.ts";

const KEY = /^.+?(?=\s*[<>=!,]|\s+(?:at|within|where|is)\s|$)/i;

/** Reads `Duplicate[keys]`, `count by keys` or `sum of column by keys` with what follows, if one of them comes next. */
export function takeTally(scanner: Scanner, scope: Scope): Rule | undefined {
  if (scope.findColumn(/^[^<>=![]*(?=[<>=!])/.exec(scanner.rest)?.[0] ?? "")) return undefined;
  const [opening, isDuplicate, isSum] =
    scanner.take(/^(?:(duplicates?\s*\[)|(sum\s+of\s(?=.*\sby\s))|count\s+(?:of\s+cases\s+)?(?=by\s))/i) ?? [];
  if (!opening) return undefined;
  const summed = isSum ? takeOperand({ scanner, scope, isAtEvent: false }, true) : undefined;
  const names = isDuplicate ? scanner.list("[") : needKeys(scanner);
  const keys = names.map(({ text, isQuoted }) => {
    const place = { scanner: new Scanner(isQuoted || scope.findColumn(text) ? inQuotes(text) : text), scope };
    return takeOperand({ ...place, isAtEvent: false }, true) as Operand;
  });

  let steps: ActivitySet | undefined;
  let span = Infinity;
  const takeLimits = (): void => {
    for (let word = scanner.take(/^(at|within)\b/i); word; word = scanner.take(/^(at|within)\b/i)) {
      if (/at/i.test(word[0]))
        steps = scope.activities(scanner.take(/^\[/) ? scanner.bracketed() : scanner.names(BARE_NAME));
      else span = scanner.span();
    }
  };
  takeLimits();
  const [operator, limit] = isDuplicate ? ([">", 1] as const) : [needOperator(scanner), needNumber(scanner)];
  takeLimits();
  if (span < Infinity) scope.needTimes();
  const tally = new Tally(scope.log, {
    keys,
    amount: summed && { operand: summed, measure: measureOf(scope, summed, "number", operator) },
    steps,
    where: takeWhere(scanner, scope),
    span,
    passes: (total) => compares(total, operator, limit),
  });
  scope.tallies.push(tally);
  return tally.rule;
}

function needKeys(scanner: Scanner): Name[] {
  if (!scanner.take(/^by\s/i))
    throw scanner.expected('"by" and a column', "sum of amount by vendor within 7 days > 5000");
  const names = scanner.names(KEY, "a column");
  while (scanner.take(/^,/)) names.push(scanner.name(KEY, "a column"));
  return names;
}
