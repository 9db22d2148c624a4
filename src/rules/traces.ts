import type { Completeness } from "../log/completeness/completeness.ts";
import { keptExecutions, Phase } from "../log/lifecycle.ts";
import type { EventLog } from "../log/log.ts";
import type { Trace } from "./rule.ts";

export type Ends = Pick<Completeness, "running" | "beganEarlier" | "windowEnd">;

/** The phase of the events that are steps: the completions, in any log that has some. */
function stepPhaseOf({ phase }: EventLog): number {
  return !phase || phase.includes(Phase.complete) ? Phase.complete : phase[0];
}

/** Gives each case of a log as rules see it. */
export function tracesOf(log: EventLog, ends: Ends, stepPhase = stepPhaseOf(log)): (caseIndex: number) => Trace {
  return (caseIndex) => {
    const { phase } = log;
    const [from, to] = [log.caseStart[caseIndex], log.caseStart[caseIndex + 1]];
    const times = log.time.subarray(from, to);
    const activities = log.activity.codes.subarray(from, to);
    const executions = phase ? keptExecutions(activities, phase.subarray(from, to)) : activities;
    const steps = phase
      ? activities.map((activity, at) => (phase[from + at] === stepPhase ? activity : 0))
      : activities;
    const openUntil = ends.running[caseIndex] ? ends.windowEnd : times[times.length - 1];
    const starts = log.began?.subarray(from, to).filter(Number.isFinite);
    const began = starts?.reduce((first, start) => Math.min(first, start), times[0]) ?? times[0];
    return { caseIndex, executions, steps, times, began, beganEarlier: ends.beganEarlier[caseIndex] === 1, openUntil };
  };
}
