import { spread, sum } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { Phase } from "../lifecycle.ts";
import type { EventLog } from "../log.ts";
import { longGaps } from "./gaps.ts";
import { type Outlook, Waits } from "./waits.ts";

/** The period that an export covers. Its start is NaN if the times do not show it. */
export interface Window {
  readonly start: number;
  readonly end: number;
  /** Whether cases last so long, for its length, that it cuts off many waits. */
  readonly isShort: boolean;
}

/** The ends of the cases or, with time running backwards, their beginnings. */
export interface Side {
  /** 1 at the code of each closing activity, or of each opening one. */
  readonly bounding: Uint8Array;
  /** 1 for each case that probably has events beyond this edge of the window. */
  readonly cut: Uint8Array;
}

/** 1 looks at what follows each event, and -1 at what precedes it. */
type Step = 1 | -1;

const MOST_CASES = 50_000;
const FEWEST_CASES = 10;
const FEWEST_EVENTS = 5;
/** A closing activity ends at least this share of its cases, and at most `RARELY` does other work follow it. */
const OFTEN = 0.4;
const RARELY = 0.1;
/** An activity before a long gap ends no case if at least this share of its cases turn up again after the gap. */
const MOSTLY = 0.75;
/** How many more doublings of a short window waits may last for. */
const UNSEEN_DOUBLINGS = 9;
/** A wrong verdict costs more than none, so a case without a closing activity counts as cut on less than even odds. */
const CUT_FROM = { bounded: 0.5, unbounded: 0.2 };

/** The comments speak of the ends of cases. For their beginnings, read them backwards. */
export function sideOf(log: EventLog, window: Window, step: Step): Side {
  const { activity, caseStart, time } = log;
  const cut = new Uint8Array(log.caseIds.length);
  if (cut.length < FEWEST_CASES) return { bounding: new Uint8Array(activity.texts.length), cut };
  const sample = spread(cut.length, MOST_CASES);
  const outlooks = outlooksOf(log, sample, window, step);
  const bounding = boundingActivities(log, sample, outlooks, step);
  if (!(window.end > window.start)) return { bounding, cut };
  const anyBounding = bounding.includes(1);
  for (let caseIndex = 0; caseIndex < cut.length; caseIndex++) {
    const [from, to] = [caseStart[caseIndex], caseStart[caseIndex + 1]];
    const last = step > 0 ? to - 1 : from;
    const silence = silenceAfter(time[last], window, step);
    if (from === to || Number.isNaN(silence)) continue;
    const chance = outlooks.get(stateOf(log, last, step))?.goesOn(silence) ?? 0;
    if (chance <= CUT_FROM.unbounded) continue;
    cut[caseIndex] = Number(chance > CUT_FROM.bounded || (anyBounding && !hasActivity(log, caseIndex, bounding)));
  }
  return { bounding, cut };
}

export function hasActivity({ activity, caseStart }: EventLog, caseIndex: number, wanted: Uint8Array): boolean {
  for (let event = caseStart[caseIndex]; event < caseStart[caseIndex + 1]; event++)
    if (wanted[activity.codes[event]]) return true;
  return false;
}

function silenceAfter(time: number, window: Window, step: Step): number {
  return step > 0 ? window.end - time : time - window.start;
}

/** The activity's code, made negative in the middle of its execution. */
function stateOf({ activity, phase }: EventLog, event: number, step: Step): number {
  return phase && (phase[event] === Phase.complete) !== step > 0 ? -activity.codes[event] : activity.codes[event];
}

interface StateOutlook extends Outlook {
  readonly events: number;
}

function outlooksOf(log: EventLog, sample: Int32Array, window: Window, step: Step): Map<number, StateOutlook> {
  const { caseStart, time } = log;
  const timed = window.end > window.start;
  const length = timed ? window.end - window.start : 1;
  const all = new Waits(length);
  const states = new Map<number, { waits: Waits; preceded: number }>();
  const newState = (): { waits: Waits; preceded: number } => ({ waits: new Waits(length), preceded: 0 });
  for (const caseIndex of sample) {
    const [from, to] = [caseStart[caseIndex], caseStart[caseIndex + 1]];
    const [first, last] = step > 0 ? [from, to - 1] : [to - 1, from];
    for (let event = from; event < to; event++) {
      const ended = event !== last;
      const gap = ended ? Math.abs(time[event + step] - time[event]) : silenceAfter(time[event], window, step);
      const wait = timed ? gap : Number(!ended);
      if (!(wait >= 0 && wait <= length)) continue;
      const state = once(states, stateOf(log, event, step), newState);
      state.waits.add(wait, ended);
      state.preceded += Number(event !== first);
      all.add(wait, ended);
    }
  }
  const usual = all.hazards();
  const beforeGaps = new Set(
    longGaps(log, sample, length)
      .filter(({ ratio }) => ratio ** step >= MOSTLY)
      .map(({ before, after }) => (step > 0 ? before : after)),
  );
  const outlooks = new Map<number, StateOutlook>();
  for (const [state, { waits, preceded }] of states) {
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

/** The activities that often end a case, and that hardly anything follows but others of their kind. */
function boundingActivities(
  { activity: { codes, texts }, caseStart }: EventLog,
  sample: Int32Array,
  outlooks: Map<number, StateOutlook>,
  step: Step,
): Uint8Array {
  const bounding = new Uint8Array(texts.length);
  for (const [state, { stops, events }] of outlooks)
    if (state && stops >= OFTEN && events >= FEWEST_EVENTS) bounding[Math.abs(state)] = 1;
  for (;;) {
    const [cases, followed, latestCase] = [0, 0, -1].map((value) => new Int32Array(texts.length).fill(value));
    for (const caseIndex of sample) {
      const [from, to] = [caseStart[caseIndex], caseStart[caseIndex + 1]];
      let workFollows = 0;
      for (let event = step > 0 ? to - 1 : from; event >= from && event < to; event -= step) {
        if (!bounding[codes[event]]) workFollows = 1;
        // Only the last occurrence counts, since a case may be reopened and closed again.
        if (latestCase[codes[event]] === caseIndex) continue;
        latestCase[codes[event]] = caseIndex;
        cases[codes[event]]++;
        followed[codes[event]] += workFollows;
      }
    }
    const before = sum(bounding);
    for (let code = 0; code < texts.length; code++) if (followed[code] > RARELY * cases[code]) bounding[code] = 0;
    if (sum(bounding) < before) continue;
    // Among hundreds of activities, a few rare ones come last by chance.
    const closed = sum(cases.map((count, code) => count * bounding[code]));
    return closed < RARELY * sample.length ? bounding.fill(0) : bounding;
  }
}
