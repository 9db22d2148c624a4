import { range, spread, sum } from "../../core/arrays.ts";
import { type EventLog, eachCase } from "../log.ts";
import { type Gap, longGaps } from "./gaps.ts";
import {
  lengthOf,
  outlooksOf,
  RARELY,
  type StateOutlook,
  type Step,
  silenceAfter,
  stateOf,
  type Window,
  waitsOf,
} from "./outlooks.ts";

/** The ends of the cases or, with time running backwards, their beginnings. */
export interface Side {
  /** 1 at the code of each closing activity, or of each opening one. */
  readonly bounding: Uint8Array;
  /** 1 for each case that probably has events beyond this edge of the window. */
  readonly cut: Uint8Array;
}

const MOST_CASES = 25_000;
const FEWEST_CASES = 10;
const FEWEST_EVENTS = 5;
/** A closing activity ends at least this share of its cases, and at most `RARELY` does other work follow it. */
const OFTEN = 0.4;
/** A wrong verdict costs more than none, so a case without a closing activity counts as cut on less than even odds. */
const CUT_FROM = { bounded: 0.5, unbounded: 0.2 };

export function sidesOf(log: EventLog, window: Window): [ends: Side, beginnings: Side] {
  const sample = spread(log.caseIds.length, MOST_CASES);
  const gaps = longGaps(log, sample, lengthOf(window));
  return [sideOf(log, sample, gaps, window, 1), sideOf(log, sample, gaps, window, -1)];
}

/** The comments speak of the ends of cases. For their beginnings, read them backwards. */
function sideOf(log: EventLog, sample: Int32Array, gaps: readonly Gap[], window: Window, step: Step): Side {
  const { activity, time } = log;
  const cut = new Uint8Array(log.caseIds.length);
  if (cut.length < FEWEST_CASES) return { bounding: new Uint8Array(activity.texts.length), cut };
  const outlooks = outlooksOf(waitsOf(log, sample, window, step), gaps, window, step);
  const bounding = boundingActivities(log, sample, outlooks, step);
  if (!(window.end > window.start)) return { bounding, cut };
  const anyBounding = bounding.includes(1);
  eachCase(log, range(cut.length), (from, to, caseIndex) => {
    if (from === to) return;
    const last = step > 0 ? to - 1 : from;
    const silence = silenceAfter(time[last], window, step);
    const chance = Number.isNaN(silence) ? 0 : (outlooks.get(stateOf(log, last, step))?.goesOn(silence) ?? 0);
    if (chance <= CUT_FROM.unbounded) return;
    cut[caseIndex] = Number(chance > CUT_FROM.bounded || (anyBounding && !hasActivity(log, caseIndex, bounding)));
  });
  return { bounding, cut };
}

export function hasActivity({ activity, caseStart }: EventLog, caseIndex: number, wanted: Uint8Array): boolean {
  for (let event = caseStart[caseIndex]; event < caseStart[caseIndex + 1]; event++)
    if (wanted[activity.codes[event]]) return true;
  return false;
}

/** The activities that often end a case, and that hardly anything follows but others of their kind. */
function boundingActivities(
  log: EventLog,
  sample: Int32Array,
  outlooks: Map<number, StateOutlook>,
  step: Step,
): Uint8Array {
  const { codes, texts } = log.activity;
  const bounding = new Uint8Array(texts.length);
  for (const [state, { stops, events }] of outlooks)
    if (state && stops >= OFTEN && events >= FEWEST_EVENTS) bounding[Math.abs(state)] = 1;
  while (bounding.includes(1)) {
    const [cases, followed, latestCase] = [0, 0, -1].map((value) => new Int32Array(texts.length).fill(value));
    eachCase(log, sample, (from, to, at) => {
      let workFollows = 0;
      for (let event = step > 0 ? to - 1 : from; event >= from && event < to; event -= step) {
        const code = codes[event];
        if (!bounding[code]) workFollows = 1;
        // Only the last occurrence counts, since a case may be reopened and closed again.
        else if (latestCase[code] !== at) {
          latestCase[code] = at;
          cases[code]++;
          followed[code] += workFollows;
        }
      }
    });
    const before = sum(bounding);
    for (let code = 0; code < texts.length; code++) if (followed[code] > RARELY * cases[code]) bounding[code] = 0;
    if (sum(bounding) < before) continue;
    // Among hundreds of activities, a few rare ones come last by chance.
    const closed = sum(cases.map((count, code) => count * bounding[code]));
    return closed < RARELY * sample.length ? bounding.fill(0) : bounding;
  }
  return bounding;
}
