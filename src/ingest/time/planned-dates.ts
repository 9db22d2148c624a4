// What the name of a date says about whether someone set it in advance.
import { wordsOf } from "../../core/words.ts";

const PLANNED =
  /^(due(date)?|sla|eta|soll|valid|netdt|eindt|[eé]ch[eé]ance|vervaldatum|vencimiento|scadenza)$|deadline|(?<!un)(planned|expected)|target|estimated|promised|expir(y|a|es)|f(ä|ae)llig|^fallig|frist|geplant/;
/** "Requested" may be the day that a customer asked for, or the day on which they asked. */
const MAYBE_PLANNED = /^(plan|scheduled?|expect|promise|requested|required|\w*termin)$/;

/** Whether a name says that its dates are planned, so that nothing happened on them. */
export function isPlanName(name: string): boolean {
  return wordsOf(name).some((word) => PLANNED.test(word));
}

/** The same, but also for a name that a step of the process could have. */
export function mayBePlanName(name: string): boolean {
  return isPlanName(name) || wordsOf(name).some((word) => MAYBE_PLANNED.test(word));
}
