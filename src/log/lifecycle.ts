import { folded } from "../core/words.ts";

/** What an event is to the execution of its activity. Models store these numbers. */
export const Phase = { complete: 0, start: 1, other: 2, abort: 3 } as const;

/** Is added to a phase that is not spelled as in the XES standard, since models of format 1 knew no other words. */
export const REWORDED = 4;

/** The `Phase` of an event, however it was spelled. */
export const meaningOf = (phase: number): number => phase & ~REWORDED;

/** The transitions of the XES standard, and what other systems write for them, without case or punctuation. */
const TRANSITIONS = [
  {
    phase: Phase.start,
    standard: /^start$/i,
    reworded:
      /^(activity|task|element)?(start(ed|ing)?|beg[aiu]n|beginn(ing)?|begonnen|gestart(et)?|anfang|d[eé]but|in[ií]cio|inizio|開始|开始)$/,
  },
  {
    phase: Phase.abort,
    standard: /^(ate_abort|pi_abort|withdraw)$/i,
    reworded: /^(activity|task|element)?(abort(ed|activity|case)?|withdrawn|cancel(l?ed)?|abgebrochen)$/,
  },
  {
    // These neither begin nor end the work.
    phase: Phase.other,
    standard: /^(schedule|assign|reassign|suspend|resume|autoskip|manualskip)$/i,
    reworded: /^(activity|task|element)?(scheduled|(re)?assigned|suspended|paused?|resumed|skipped)$/,
  },
];

/** Any other transition ends an execution, or is a whole one. */
export function phaseOf(transition: string): number {
  if (transition === "complete") return Phase.complete;
  const official = TRANSITIONS.find(({ standard }) => standard.test(transition));
  if (official) return official.phase;
  const word = folded(transition);
  const other = TRANSITIONS.find(({ reworded }) => reworded.test(word));
  return other ? other.phase + REWORDED : Phase.complete;
}

/**
 * Pairs the start and complete events of one case, so that each execution counts once, at its first event.
 * An abort ends an execution too, so that a later complete is not paired with its start.
 */
export class Executions {
  /** Start times of the executions under way, oldest first, by activity. */
  readonly #running = new Map<number, number[]>();
  /** How long the execution took that the last event completed; NaN if that is unknown. */
  duration = Number.NaN;
  /** When the execution started that the last event aborted, if it aborted one. */
  abortedStart?: number = undefined;

  get isIdle(): boolean {
    return this.#running.size === 0;
  }

  reset(): void {
    if (this.#running.size) this.#running.clear();
  }

  /** Takes the next event, and says whether it opens a new execution. */
  opens(activity: number, written: number, time: number): boolean {
    const phase = meaningOf(written);
    this.duration = Number.NaN;
    this.abortedStart = undefined;
    if (phase === Phase.other) return false;
    const started = this.#running.size ? this.#running.get(activity) : undefined;
    if (phase === Phase.start) {
      if (started) started.push(time);
      else this.#running.set(activity, [time]);
      return true;
    }
    const start = started?.shift();
    if (started?.length === 0) this.#running.delete(activity);
    if (phase === Phase.abort) this.abortedStart = start;
    else if (start !== undefined) this.duration = time - start;
    return phase === Phase.complete && start === undefined;
  }
}

/** For the events of one case, the activity of each that opens an execution which is not aborted; 0 for the others. */
export function keptExecutions(activities: Int32Array, phases: Uint8Array): Int32Array {
  const executions = new Executions();
  const kept = new Int32Array(activities.length);
  for (let event = 0; event < kept.length; event++) {
    // With positions for times, an aborted execution tells where it started.
    if (executions.opens(activities[event], phases[event], event)) kept[event] = activities[event];
    if (executions.abortedStart !== undefined) kept[executions.abortedStart] = 0;
  }
  return kept;
}
