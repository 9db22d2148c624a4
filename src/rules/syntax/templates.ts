import { InputError } from "../../core/errors.ts";
import { folded } from "../../core/words.ts";
import { type ActivitySet, TEMPLATES, type Template } from "../declare.ts";
import { samePerson } from "../events/same-person.ts";
import type { Rule } from "../rule.ts";
import type { Scope } from "../scope.ts";
import type { Scanner } from "./scanner.ts";

/** A name, perhaps a count, and a bracket. */
export const OPENING = /^([a-z](?: *[a-z_-])*)\s*(?:(\d+)\s*)?[[(]/i;

export function templateNamed(name: string, scope: Scope): Template | undefined {
  if (folded(name) === "sameperson")
    return { name: "Same Person", activities: 2, rule: ({ a, b }) => samePerson(scope.log, scope.people(), a, b) };
  return TEMPLATES.find((candidate) => folded(candidate.name) === folded(name));
}

/** Reads a template with its activities, if one comes next. */
export function takeTemplate(scanner: Scanner, scope: Scope): Rule | undefined {
  const [opening, name = "", countInName] = OPENING.exec(scanner.rest) ?? [];
  const template = templateNamed(name, scope);
  if (!opening || !template) return undefined;
  scanner.skip(opening.length);
  const closer = opening.endsWith("[") ? "]" : ")";
  const activities = (): ActivitySet => scope.activities(scanner.names(new RegExp(`^[^,\\${closer}]+`)), false);
  const a = activities();
  if (template.activities === 2) scanner.need(/^,/, `a second activity for ${template.name}`);
  const b = template.activities === 2 ? activities() : a;
  const count = countInName || (template.counted ? scanner.take(/^,\s*(\d+)/)?.[1] : undefined);
  if (count && !(template.counted && Number(count) >= 1)) {
    throw new InputError(
      "wrong-template-count",
      `${template.name} cannot count ${count}. Only Existence, Absence and Exactly count, from 1.`,
      { template: template.name, count: Number(count) },
    );
  }
  scanner.need(closer === "]" ? /^\]/ : /^\)/, `"${closer}" (put quotes around a name with a comma)`);
  // Declare files end each constraint with bars around its conditions, which are empty here.
  scanner.take(/^(\|\s*)+/);
  const timed = scanner.take(/^within\b/i);
  if (timed && !template.timed)
    throw new InputError("untimed-template", `${template.name} takes no time limit. Remove "within".`, {
      template: template.name,
    });
  const within = timed ? scanner.span() : Infinity;
  if (timed) scope.needTimes();
  return template.rule({ a, b, count: Number(count ?? 1), within });
}
