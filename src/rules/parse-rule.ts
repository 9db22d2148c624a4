import { InputError } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import { folded, nearestInWords, quoted } from "../core/words.ts";
import { spanOf } from "../ingest/time/timestamps.ts";
import { absentActivities, activitySet } from "../log/activity-names.ts";
import { type EventLog, findAttribute } from "../log/log.ts";
import { attributeCondition, DURATION, growthCondition, LENGTH, type Operator } from "./conditions.ts";
import { type ActivitySet, TEMPLATES } from "./declare.ts";
import { and, not, or, type Rule } from "./rule.ts";

const QUOTED = /^(?:"([^"]*)"|'([^']*)'|“([^”]*)”)/;
const OPERATOR = /^(?:<=|>=|!=|<>|==|=|<|>|in\b)/i;
const MOST_LENGTH = 4000;

/** Reads a rule, and ties its activities and attributes to those of `log`. */
export function parseRule(text: string, log: EventLog, onNotice: (notice: Message) => void): Rule {
  if (text.length > MOST_LENGTH)
    throw new InputError("rule-too-long", `The rule is over ${MOST_LENGTH} characters long. Shorten it.`, {
      limit: MOST_LENGTH,
    });
  return new RuleParser(text, log, onNotice).whole();
}

/** Recursive descent: `not` binds tightest, then `and`, then `or`. */
class RuleParser {
  readonly #log: EventLog;
  readonly #onNotice: (notice: Message) => void;
  #rest: string;

  constructor(text: string, log: EventLog, onNotice: (notice: Message) => void) {
    this.#log = log;
    this.#onNotice = onNotice;
    this.#rest = text.trim();
  }

  whole(): Rule {
    const rule = this.#alternatives();
    if (this.#rest) throw this.#expected('"and", "or" or the end of the rule');
    return rule;
  }

  #alternatives(): Rule {
    let rule = this.#conjunction();
    while (this.#take(/^or\b/i)) rule = or(rule, this.#conjunction());
    return rule;
  }

  #conjunction(): Rule {
    let rule = this.#term();
    while (this.#take(/^and\b/i)) rule = and(rule, this.#term());
    return rule;
  }

  #term(): Rule {
    if (this.#take(/^\(/)) {
      const rule = this.#alternatives();
      this.#need(/^\)/, '")"');
      return rule;
    }
    // "Not Response[A, B]" is a template of its own, and means something else than "not (Response[A, B])".
    const [opening, name = "", count] = /^([a-z](?: *[a-z_-])*)\s*(?:(\d+)\s*)?[[(]/i.exec(this.#rest) ?? [];
    const template = TEMPLATES.find((candidate) => folded(candidate.name) === folded(name));
    if (opening && template) {
      this.#rest = this.#rest.slice(opening.length).trimStart();
      return this.#template(template, count, opening.endsWith("[") ? "]" : ")");
    }
    if (this.#take(/^not\b/i)) return not(this.#term());
    if (opening?.endsWith("[") && !/\bin$/i.test(name)) {
      const near = nearestInWords(
        name,
        TEMPLATES.map((candidate) => candidate.name),
      );
      throw new InputError("unknown-template", `${quoted(name)} is not a Declare template. ${near}`, {
        template: name,
      });
    }
    return this.#condition();
  }

  #template(template: (typeof TEMPLATES)[number], countInName: string, closer: string): Rule {
    const a = this.#activities(closer);
    if (template.activities === 2) this.#need(/^,/, `a second activity for ${template.name}`);
    const b = template.activities === 2 ? this.#activities(closer) : a;
    const count = countInName || (template.counted ? this.#take(/^,\s*(\d+)/)?.[1] : undefined);
    if (count && !(template.counted && Number(count) >= 1)) {
      throw new InputError(
        "wrong-template-count",
        `${template.name} cannot count ${count}. Only Existence, Absence and Exactly count, from 1.`,
        { template: template.name, count: Number(count) },
      );
    }
    this.#need(closer === "]" ? /^\]/ : /^\)/, `"${closer}" (put quotes around a name with a comma)`);
    // Declare files end each constraint with bars around its conditions, which are empty here.
    this.#take(/^(\|\s*)+/);
    const timed = this.#take(/^within\b/i);
    if (timed && !template.timed)
      throw new InputError("untimed-template", `${template.name} takes no time limit. Remove "within".`, {
        template: template.name,
      });
    return template.rule({ a, b, count: Number(count ?? 1), within: timed ? this.#duration() : Infinity });
  }

  #condition(): Rule {
    const inQuotes = this.#quoted();
    const name = inQuotes ?? this.#need(/^.+?(?=\s*[<>=!]|\s+in\s*[{[(])/, "a template or a comparison")[0];
    const written = this.#need(OPERATOR, "one of = != < <= > >= in")[0].toLowerCase();
    const operator = ({ "==": "=", in: "=", "<>": "!=" }[written] ?? written) as Operator;
    const measure = inQuotes === undefined ? folded(name) : "";
    if (measure === "duration") return growthCondition(DURATION, operator, this.#duration());
    if (measure === "length") return growthCondition(LENGTH, operator, Number(this.#need(/^\d+/, "a count")[0]));
    const attribute = findAttribute(this.#log, name);
    if (!attribute) {
      const near = nearestInWords(name, [...this.#log.attributes.map((known) => known.name), "duration", "length"]);
      throw new InputError("unknown-column", `${this.#log.name} has no attribute ${quoted(name)}. ${near}`, {
        file: this.#log.name,
        column: name,
      });
    }
    const values =
      written === "in"
        ? this.#list(this.#need(/^[{[(]/, "a list such as {A, B}")[0])
        : [this.#quoted() ?? this.#need(/^.+?(?=\s+(?:and|or)\s|\s*\)|$)/i, "a value")[0]];
    return attributeCondition(this.#log, attribute, operator, values, this.#onNotice);
  }

  /** One name, or several in braces. One that the log lacks never occurs. */
  #activities(closer: string): ActivitySet {
    const names = this.#take(/^\{/) ? this.#list("{") : [this.#name(closer)];
    for (const notice of absentActivities(this.#log, names)) this.#onNotice(notice);
    return activitySet(this.#log, names);
  }

  #list(opener: string): string[] {
    const closer = "}])"["{[(".indexOf(opener)];
    const names = [this.#name(closer)];
    while (this.#take(/^,/)) names.push(this.#name(closer));
    this.#need(new RegExp(`^\\${closer}`), `"${closer}"`);
    return names;
  }

  #name(closer: string): string {
    return this.#quoted() ?? this.#need(new RegExp(`^[^,\\${closer}]+`), "a name")[0].trim();
  }

  #duration(): number {
    const span = spanOf(/^[\d.]+\s*[a-z]+/i.exec(this.#rest)?.[0] ?? "");
    if (Number.isNaN(span)) throw this.#expected("a time in seconds, minutes, hours, days or weeks, such as 30 days");
    if (!this.#log.layout.timeColumn)
      throw new InputError("rule-needs-times", `${this.#log.name} has no times for the rule to measure.`, {
        file: this.#log.name,
      });
    this.#take(/^[\d.]+\s*[a-z]+/i);
    return span;
  }

  #quoted(): string | undefined {
    return this.#take(QUOTED)
      ?.slice(1)
      .find((text) => text !== undefined);
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    const match = pattern.exec(this.#rest) ?? undefined;
    if (match) this.#rest = this.#rest.slice(match[0].length).trimStart();
    return match;
  }

  #need(pattern: RegExp, what: string): RegExpExecArray {
    const match = this.#take(pattern);
    if (match) return match;
    throw this.#expected(what);
  }

  #expected(what: string): InputError {
    const place = this.#rest ? `at ${quoted(this.#rest)}` : "at its end";
    return new InputError(
      "rule-syntax",
      `The rule needs ${what} ${place}. An example: Response[Order, Pay] within 30 days`,
      { expected: what, rest: this.#rest },
    );
  }
}
