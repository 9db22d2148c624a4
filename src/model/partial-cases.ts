import { type Message, message } from "../core/messages.ts";
import { counted } from "../core/words.ts";
import type { EventLog } from "../log/log.ts";
import { Lacks } from "../normality/habits/sampled-cases.ts";
import { lacksOf } from "../normality/unusual/unusualness.ts";
import type { Model } from "./model.ts";

/** Fewer cases do not show for themselves which of them still run. */
const FEWEST_TO_INFER = 10;

/** 1 for each case that lacks what the model needs for a verdict. Left out if no case does. */
export function tooPartialFor(model: Model, log: EventLog, closedBy?: readonly string[]): Uint8Array | undefined {
  const { needs } = model;
  if (!needs) return undefined;
  const needed = (needs.end ? Lacks.end : 0) | (needs.beginning ? Lacks.beginning : 0);
  const lacks = lacksOf(log, closingFor(model, log, closedBy ?? needs.closedBy));
  const partial = lacks.map((lacking) => (lacking & needed ? 1 : 0));
  return partial.includes(1) ? partial : undefined;
}

/** The ends that each case lacks, which are not held against it. To a model for running cases, no case has ended. */
export function lacksFor(model: Model, log: EventLog, closedBy?: readonly string[]): Uint8Array | undefined {
  const { prefixes, normality } = model;
  return prefixes || !normality ? undefined : lacksOf(log, closingFor(model, log, closedBy ?? normality.closedBy));
}

function closingFor({ closing }: Model, log: EventLog, named?: readonly string[]): readonly string[] | undefined {
  return named ?? (log.caseIds.length < FEWEST_TO_INFER ? closing : undefined);
}

export function partialInWords(count: number): Message {
  const cases = counted(count, "case still runs or began before the log", "cases still run or began before the log");
  return message(
    "partial-cases",
    `${cases}. The model would take the missing steps for deviance, so it flags no such case.`,
    { cases: count },
  );
}
