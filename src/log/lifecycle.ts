/** What an event is to the execution of its activity. Models store these numbers. */
export const Phase = { complete: 0, start: 1, other: 2, abort: 3, cancel: 4 } as const;

/** An abort is a transition of the XES standard, and a cancellation any other word for giving the work up. */
export const givesUp = (phase: number): boolean => phase >= Phase.abort;

// The transitions of the XES standard model that neither begin nor end the work.
const OTHER = /^(schedule|assign|reassign|suspend|resume|autoskip|manualskip)$/i;
const ABORT = /^(ate_abort|pi_abort|withdraw)$/i;
const CANCEL = /^(abort(ed|_activity|_case)?|withdrawn|cancel(l?ed)?)$/i;

/** Any other transition counts as a whole execution. */
export function phaseOf(transition: string): number {
  if (/^start$/i.test(transition)) return Phase.start;
  if (ABORT.test(transition)) return Phase.abort;
  if (CANCEL.test(transition)) return Phase.cancel;
  return OTHER.test(transition) ? Phase.other : Phase.complete;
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
  opens(activity: number, phase: number, time: number): boolean {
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
    if (givesUp(phase)) this.abortedStart = start;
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
