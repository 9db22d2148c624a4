import { range } from "../core/arrays.ts";
import { type Message, message } from "../core/messages.ts";
import { counted } from "../core/words.ts";
import { completenessOf } from "../log/completeness/completeness.ts";
import type { EventLog } from "../log/log.ts";
import type { Model } from "./model.ts";

/** Fewer cases do not show for themselves which of them still run. */
const FEWEST_TO_INFER = 10;

/** 1 for each case that lacks what the model needs for a verdict. Left out if no case does. */
export function tooPartialFor(
  { needs, closing }: Model,
  log: EventLog,
  closedBy?: readonly string[],
): Uint8Array | undefined {
  if (!needs) return undefined;
  const fallback = log.caseIds.length < FEWEST_TO_INFER ? closing : undefined;
  const { running, beganEarlier } = completenessOf(log, closedBy ?? needs.closedBy ?? fallback);
  const partial = Uint8Array.from(range(running.length), (at) =>
    Number((needs.end && running[at]) || (needs.beginning && beganEarlier[at])),
  );
  return partial.includes(1) ? partial : undefined;
}

export function partialInWords(count: number): Message {
  const cases = counted(count, "case still runs or began before the log", "cases still run or began before the log");
  return message(
    "partial-cases",
    `${cases}. The model would take the missing steps for deviance, so it flags no such case.`,
    { cases: count },
  );
}
