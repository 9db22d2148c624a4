import { once } from "../core/once.ts";
import type { Trace } from "./rule.ts";

/**
 * `open` starts to go through a case, and gives a function that answers for the events that the trace has by then. That
 * function is kept in the trace's `scans`, if it has them, so a case that grows is gone through once and not at each event.
 */
export function resumable<Answer>(open: (trace: Trace) => () => Answer): (trace: Trace) => Answer {
  return (trace) => (trace.scans ? (once(trace.scans, open, () => open(trace))() as Answer) : open(trace)());
}

/** Gives the index of the first event that passes, or -1. It asks about each event once, in order. */
export function searchIn(trace: Trace, passes: (at: number) => unknown): () => number {
  let [next, found] = [0, -1];
  return () => {
    for (const { length } = trace.times; found < 0 && next < length; next++) if (passes(next)) found = next;
    return found;
  };
}
