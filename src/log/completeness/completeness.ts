import { range } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { activitySet } from "../activity-names.ts";
import { type EventLog, eachCase, findName } from "../log.ts";
import type { Window } from "./outlooks.ts";
import { hasActivity, type Side, sidesOf } from "./side.ts";

/** Which cases the log holds from their beginning to their end. */
export interface Completeness {
  /** The activities that finish a case, and those that usually begin one. A log may have none. */
  readonly closing: readonly string[];
  readonly opening: readonly string[];
  /** False when the user named the closing activities. */
  readonly inferred: boolean;
  /** 1 for each case that had not finished when the log was exported. */
  readonly running: Uint8Array;
  /** 1 for each case whose first events lie before the export. */
  readonly beganEarlier: Uint8Array;
  /** The last instant of the export's window; NaN without times. */
  readonly windowEnd: number;
}

/** Up to this share of the cases, or a handful, may have stray times, which lie `STRAY_GAP` of the window outside it. */
const STRAY_SHARE = 0.005;
const STRAY_GAP = 0.1;
/** A window is short when most cases that take any time take more than this share of it. */
const LONG_CASE = 0.1;

const inferences = new WeakMap<EventLog, Completeness>();
const declarations = new WeakMap<EventLog, Map<string, Completeness>>();

/**
 * With `closedBy`, a case runs until it has one of those activities; names that the log lacks close nothing.
 * Without, it runs if the log's other cases often went on after the same activity and so long a silence.
 */
export function completenessOf(log: EventLog, closedBy?: readonly string[]): Completeness {
  const inferred = once(inferences, log, () => infer(log));
  if (!closedBy?.length) return inferred;
  const ofLog = once(declarations, log, () => new Map<string, Completeness>());
  return once(ofLog, JSON.stringify(closedBy), () => {
    const { texts } = log.activity;
    const isClosing = activitySet(log, closedBy);
    const running = inferred.running.map((_, caseIndex) => Number(!hasActivity(log, caseIndex, isClosing)));
    const closing = [...new Set(closedBy.map((name) => texts[findName(texts, name)] ?? name))];
    return { ...inferred, closing, inferred: false, running };
  });
}

/** Takes what was inferred for a copy of the log. */
export function adoptCompleteness(log: EventLog, inferred: Completeness): void {
  once(inferences, log, () => inferred);
}

function infer(log: EventLog): Completeness {
  const window = windowOf(log);
  const [ends, beginnings] = sidesOf(log, window);
  const names = ({ bounding }: Side): string[] => log.activity.texts.filter((_, code) => bounding[code]).sort();
  return {
    closing: names(ends),
    opening: names(beginnings),
    inferred: true,
    running: ends.cut,
    beganEarlier: beginnings.cut,
    windowEnd: window.end,
  };
}

function windowOf(log: EventLog): Window {
  const { time, caseIds } = log;
  const [firsts, lasts] = [0, 1].map(() => new Float64Array(caseIds.length));
  let count = 0;
  eachCase(log, range(caseIds.length), (from, to) => {
    let first = Infinity;
    let last = -Infinity;
    for (let event = from; event < to; event++) {
      if (time[event] < first) first = time[event];
      if (time[event] > last) last = time[event];
    }
    if (first > last) return;
    firsts[count] = first;
    lasts[count++] = last;
  });
  if (!count) return { start: Number.NaN, end: Number.NaN, isShort: false };
  const durations = lasts
    .subarray(0, count)
    .map((last, at) => last - firsts[at])
    .filter(Boolean);
  const [starts, ends] = [firsts.subarray(0, count).sort(), lasts.subarray(0, count).sort()];
  const strays = Math.floor(Math.max(STRAY_SHARE * count, Math.min(5, count / 20)));
  let [low, high] = [strays, count - 1 - strays];
  // Where all cases begin at one instant, times count from each case's start and tell nothing about the export.
  if (starts[0] === starts[count - 1]) return { start: Number.NaN, end: ends[count - 1], isShort: false };
  const gap = STRAY_GAP * (ends[high] - starts[low]);
  while (low > 0 && starts[low] - starts[low - 1] <= gap) low--;
  while (high < count - 1 && ends[high + 1] - ends[high] <= gap) high++;
  const long = durations.filter((duration) => duration > LONG_CASE * (ends[high] - starts[low]));
  return { start: starts[low], end: ends[high], isShort: 2 * long.length > durations.length };
}
