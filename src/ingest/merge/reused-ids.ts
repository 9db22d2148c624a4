import { caseLength, type EventLog } from "../../log/log.ts";
import type { Pairing } from "./pair-events.ts";

/** Fewer cases than this that start over are no pattern. */
const LEAST_RESTARTS = 5;
/** A log in which a smaller share of cases comes back to its first activity hardly knows that. */
const RARE = 0.02;

/** How many cases of `newer` have an id that `older` has too, and how many of those seem to be other cases. */
export function overlapOf(older: EventLog, newer: EventLog, { cases }: Pairing): { shared: number; strangers: number } {
  const olderCodes = new Map(older.activity.texts.map((text, code) => [text, code]));
  let [impossible, restarts] = [0, 0];
  for (const shared of cases) {
    if (shared.overlaps || !caseLength(older, shared.older) || !caseLength(newer, shared.newer)) continue;
    const [from, to] = [older.caseStart[shared.older], older.caseStart[shared.older + 1]];
    const first = newer.caseStart[shared.newer];
    const code = olderCodes.get(newer.activity.texts[newer.activity.codes[first]]);
    const startsAnew = code === undefined || code === older.activity.codes[from];
    const isEarly = newer.time[first] + shared.step <= older.time[to - 1];
    if (startsAnew && isEarly) impossible++;
    else if (startsAnew || isEarly) restarts++;
  }
  // One case may well go on with its first activity. It takes many, or a process that never does so, to mean new cases.
  const areMost = restarts > Math.min(older.caseIds.length, newer.caseIds.length) / 2;
  const isPattern = restarts >= LEAST_RESTARTS && (areMost || shareThatRestarts(older) < RARE);
  return { shared: cases.length, strangers: impossible + (isPattern ? restarts : 0) };
}

function shareThatRestarts({ caseIds, caseStart, activity: { codes } }: EventLog): number {
  const restarts = (at: number): boolean =>
    codes.subarray(caseStart[at] + 1, caseStart[at + 1]).includes(codes[caseStart[at]]);
  return caseIds.filter((_, at) => restarts(at)).length / caseIds.length;
}
