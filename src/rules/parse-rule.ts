import type { ContextChoices } from "../context/settings.ts";
import { InputError } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import { nearestInWords, quoted } from "../core/words.ts";
import type { EventLog } from "../log/log.ts";
import { DURATION, growthCondition, LENGTH } from "./conditions.ts";
import { TEMPLATES } from "./declare.ts";
import { countCondition, firstActivity, firstEvent, lastActivity, someEvent } from "./events/clauses.ts";
import { caseRule, eventTest } from "./events/comparisons.ts";
import type { Operand } from "./events/operands.ts";
import { and, not, or, type Rule } from "./rule.ts";
import { Scope } from "./scope.ts";
import { takeTally } from "./syntax/across.ts";
import { needComparison, needNumber, needOperator } from "./syntax/comparison.ts";
import { BARE_NAME, isKnown, takeOperand } from "./syntax/operand.ts";
import { Scanner } from "./syntax/scanner.ts";
import { OPENING, takeTemplate } from "./syntax/templates.ts";
import { takeWhere } from "./syntax/where.ts";

const MOST_LENGTH = 20_000;
const NAMES = [...TEMPLATES.map(({ name }) => name), "Same Person", "Event", "First", "Duplicate"];

/** Reads a rule, and ties its activities and attributes to those of `log`. */
export function parseRule(
  text: string,
  log: EventLog,
  onNotice: (notice: Message) => void,
  choices?: ContextChoices,
): Rule {
  const scope = new Scope(log, onNotice);
  scope.choices = choices;
  return ruleIn(scope, text);
}

export function ruleIn(scope: Scope, text: string): Rule {
  if (text.length > MOST_LENGTH)
    throw new InputError("rule-too-long", `The rule is over ${MOST_LENGTH} characters long. Shorten it.`, {
      limit: MOST_LENGTH,
    });
  return new RuleParser(text, scope).whole();
}

/** Recursive descent: `not` binds tightest, then `and`, then `or`. */
class RuleParser {
  readonly #scanner: Scanner;
  readonly #scope: Scope;

  constructor(text: string, scope: Scope) {
    this.#scanner = new Scanner(text);
    this.#scope = scope;
  }

  whole(): Rule {
    const rule = this.#alternatives();
    if (this.#scanner.rest) throw this.#scanner.expected('"and", "or" or the end of the rule');
    return rule;
  }

  #alternatives(): Rule {
    let rule = this.#conjunction();
    while (this.#scanner.take(/^or\b/i)) rule = or(rule, this.#conjunction());
    return rule;
  }

  #conjunction(): Rule {
    let rule = this.#term();
    while (this.#scanner.take(/^and\b/i)) rule = and(rule, this.#term());
    return rule;
  }

  #term(): Rule {
    const [scanner, scope] = [this.#scanner, this.#scope];
    if (scanner.take(/^\(/)) {
      const rule = scanner.nested(() => this.#alternatives());
      scanner.need(/^\)/, '")"');
      return rule;
    }
    // "Not Response[A, B]" is a template of its own, and means something else than "not (Response[A, B])".
    const template = takeTemplate(scanner, scope);
    if (template) return template;
    if (scanner.take(/^not\b/i)) return not(scanner.nested(() => this.#term()));
    const rule = this.#event() ?? this.#measure() ?? takeTally(scanner, scope);
    if (rule) return rule;
    this.#refuseUnknownTemplate();
    return caseRule(scope.log, needComparison({ scanner, scope, isAtEvent: false }));
  }

  #event(): Rule | undefined {
    const [scanner, scope] = [this.#scanner, this.#scope];
    const [opening, isFirst] = scanner.take(/^(?:event|(first))\s*\[/i) ?? [];
    if (!opening) return undefined;
    const steps = scope.activities(scanner.bracketed());
    if (!isFirst) return someEvent(steps, takeWhere(scanner, scope));
    const left = scanner.take(/^with\s/i) && (takeOperand({ scanner, scope, isAtEvent: true }, true) as Operand);
    return firstEvent(steps, left && eventTest({ left, passes: () => true }), takeWhere(scanner, scope));
  }

  #measure(): Rule | undefined {
    const [scanner, scope] = [this.#scanner, this.#scope];
    if (scanner.take(/^duration\s*(?=[<>=!]|is\s)/i)) {
      const rule = growthCondition(DURATION, needOperator(scanner), scanner.span());
      scope.needTimes();
      return rule;
    }
    if (scanner.take(/^length\s*(?=[<>=!]|is\s)/i))
      return growthCondition(LENGTH, needOperator(scanner), Number(scanner.need(/^\d+/, "a count")[0]));
    const start = scanner.rest;
    if (scanner.take(/^count\s*\[/i)) {
      const [steps, operator] = [scope.activities(scanner.bracketed()), needOperator(scanner)];
      if (/^\d/.test(scanner.rest)) return countCondition(steps, operator, needNumber(scanner));
      scanner.rest = `latest ${start}`;
      return undefined;
    }
    const [, name = "", negation] = /^((?:first|last) activity)\s*(?:=|(!=))/i.exec(start) ?? [];
    if (!name || scope.findColumn(name)) return undefined;
    scanner.take(/^[^=]+=+/);
    const rule = (/first/i.test(name) ? firstActivity : lastActivity)(scope.activities(scanner.names(BARE_NAME)));
    return negation ? not(rule) : rule;
  }

  /** A name with brackets and no operator after them can only be meant as a template. */
  #refuseUnknownTemplate(): void {
    const { rest } = this.#scanner;
    const [opening = "", name = ""] = OPENING.exec(rest) ?? [];
    if (!opening.endsWith("[") || /\bin$/i.test(name) || /\s(is|and|or)\s/i.test(name)) return;
    const endsThere = /^[^\]"]*(\]\s*($|\)|(and|or|within|where)\b)|$)/i.test(rest);
    if (!endsThere || (!this.#scope.isOpen && isKnown(this.#scope, { text: name, isQuoted: false }, true))) return;
    const near = nearestInWords(name, NAMES);
    throw new InputError("unknown-template", `${quoted(name)} is not a Declare template. ${near}`, { template: name });
  }
}
