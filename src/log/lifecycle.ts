/** What an event is to the execution of its activity. */
export const Phase = { complete: 0, start: 1, other: 2 } as const;

// The transitions of the XES standard model that neither begin nor end the work.
const OTHER = /^(schedule|assign|reassign|suspend|resume|withdraw|autoskip|manualskip|ate_abort|pi_abort)$/i;

/** A transition outside the standard model counts as a whole execution. */
export function phaseOf(transition: string): number {
  if (/^start$/i.test(transition)) return Phase.start;
  return OTHER.test(transition) ? Phase.other : Phase.complete;
}

/** Pairs the start and complete events of one case, so that each execution counts once, at its first event. */
export class Executions {
  /** Start times of the executions under way, oldest first, by activity. */
  readonly #running = new Map<number, number[]>();
  /** How long the execution took that the last event completed; NaN if that is unknown. */
  duration = Number.NaN;

  get isIdle(): boolean {
    return this.#running.size === 0;
  }

  reset(): void {
    if (this.#running.size) this.#running.clear();
  }

  /** Takes the next event, and says whether it opens a new execution. */
  opens(activity: number, phase: number, time: number): boolean {
    this.duration = Number.NaN;
    if (phase === Phase.other) return false;
    const started = this.#running.size ? this.#running.get(activity) : undefined;
    if (phase === Phase.start) {
      if (started) started.push(time);
      else this.#running.set(activity, [time]);
      return true;
    }
    const start = started?.shift();
    if (start !== undefined) this.duration = time - start;
    if (started?.length === 0) this.#running.delete(activity);
    return start === undefined;
  }
}
