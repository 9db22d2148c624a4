import { Phase } from "../lifecycle.ts";
import { type EventLog, eachCase } from "../log.ts";
import type { Gap } from "./gaps.ts";
import { type Outlook, Waits } from "./waits.ts";

/** The period that an export covers. Its start is NaN if the times do not show it. */
export interface Window {
  readonly start: number;
  readonly end: number;
  /** Whether cases last so long, for its length, that it cuts off many waits. */
  readonly isShort: boolean;
}

/** 1 looks at what follows each event, and -1 at what precedes it. */
export type Step = 1 | -1;

/** Up to this share, what precedes or follows an activity counts as an exception. */
export const RARELY = 0.1;
/** An activity before a long gap ends no case if at least this share of its cases turn up again after the gap. */
const MOSTLY = 0.75;
/** How many more doublings of a short window waits may last for. */
const UNSEEN_DOUBLINGS = 9;

export function silenceAfter(time: number, window: Window, step: Step): number {
  return step > 0 ? window.end - time : time - window.start;
}

/** The activity's code, made negative in the middle of its execution. */
export function stateOf({ activity, phase }: EventLog, event: number, step: Step): number {
  return phase && (phase[event] === Phase.complete) !== step > 0 ? -activity.codes[event] : activity.codes[event];
}

export interface StateOutlook extends Outlook {
  readonly events: number;
}

interface StateWaits {
  readonly state: number;
  readonly waits: Waits;
  /** The events that are not the first of their case. */
  preceded: number;
}

export function lengthOf({ start, end }: Window): number {
  return end > start ? end - start : 1;
}

export function waitsOf(log: EventLog, sample: Int32Array, window: Window, step: Step): StateWaits[] {
  const { time } = log;
  const timed = window.end > window.start;
  const length = lengthOf(window);
  const activities = log.activity.texts.length;
  const states = new Array<StateWaits | undefined>(2 * activities).fill(undefined);
  const addCase = (from: number, to: number): void => {
    const first = step > 0 ? from : to - 1;
    const last = step > 0 ? to - 1 : from;
    for (let event = from; event < to; event++) {
      const ended = event !== last;
      const gap = ended ? Math.abs(time[event + step] - time[event]) : silenceAfter(time[event], window, step);
      const wait = timed ? gap : Number(!ended);
      if (!(wait >= 0 && wait <= length)) continue;
      const state = stateOf(log, event, step);
      const counts = states[activities + state] ?? { state, waits: new Waits(length), preceded: 0 };
      states[activities + state] = counts;
      counts.waits.add(wait, ended);
      if (event !== first) counts.preceded++;
    }
  };
  eachCase(log, sample, addCase);
  return states.filter((counts) => counts !== undefined);
}

export function outlooksOf(
  states: readonly StateWaits[],
  gaps: readonly Gap[],
  window: Window,
  step: Step,
): Map<number, StateOutlook> {
  const all = new Waits(lengthOf(window));
  for (const { waits } of states) all.addAll(waits);
  const usual = all.hazards();
  const beforeGaps = new Set(
    gaps.filter(({ ratio }) => ratio ** step >= MOSTLY).map(({ before, after }) => (step > 0 ? before : after)),
  );
  const outlooks = new Map<number, StateOutlook>();
  for (const { state, waits, preceded } of states) {
    // In a short window, nothing shows that a case ends with an activity which nothing is seen to lead to.
    const unknown = window.isShort && preceded < RARELY * waits.count;
    const outlook =
      unknown || beforeGaps.has(Math.abs(state))
        ? { stops: 0, goesOn: () => 1 }
        : waits.outlook(usual, window.isShort ? UNSEEN_DOUBLINGS : 0);
    outlooks.set(state, { ...outlook, events: waits.count });
  }
  return outlooks;
}
