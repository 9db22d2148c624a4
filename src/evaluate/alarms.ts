import { type LogLabels, Status } from "../labels/labels.ts";
import { caseLength, caseTimes, type EventLog, wallTimeOf } from "../log/log.ts";
import { DAY } from "../log/time-units.ts";
import { probability } from "../model/calibration.ts";
import type { Model } from "../model/model.ts";
import { encoderFor } from "../model/model-encoder.ts";
import { predictInBatches } from "../model/score.ts";
import { AlarmPolicy, type PolicyOptions } from "../monitor/engine/policy.ts";

/** What a monitor would have done with the test cases. A figure that the labels or the log cannot give is NaN. */
export interface AlarmFigures {
  readonly alarms: number;
  readonly perDay: number;
  /** The share of the alarms on labelled cases that were on deviants. */
  readonly right: number;
  /** The share of the normal cases that ever alarm, and of all cases but the known deviants. */
  readonly normalsAlarmed: number;
  readonly othersAlarmed: number;
  /** The share of the deviants whose alarm came before their outcome: the deciding event, or else their last. */
  readonly caught: number;
  /** For those, the median time and number of events by which it did. */
  readonly leadDays: number;
  readonly leadEvents: number;
}

export interface Replay {
  readonly labels: Pick<LogLabels, "status" | "decidedEvent">;
  readonly policy: PolicyOptions;
  /** The part of the period's cases that the test has. */
  readonly share: number;
  /** Whether too few cases are labelled normal to tell which alarms were wrong. */
  readonly withPool: boolean;
}

/** The alarms of a model, and those of raising one at the first event of every case. */
export interface ReplayedAlarms {
  readonly alarms: AlarmFigures;
  readonly trivialAlarms: AlarmFigures;
}

/**
 * Plays each whole test case through the monitor's policy, in the order of their starts. An alarm counts for the day
 * on which its case began, since the test lacks the older cases that would fill its first days.
 */
export function replayAlarms(log: EventLog, test: Int32Array, model: Model, replay: Replay): ReplayedAlarms {
  const cases = test
    .filter((at) => caseLength(log, at))
    .sort((a, b) => caseTimes(log, a).start - caseTimes(log, b).start || a - b);
  const policy = new AlarmPolicy(replay.policy, model, replay.share);
  const lengths = cases.map((caseIndex) => caseLength(log, caseIndex));
  const firedAt = new Int32Array(cases.length);
  for (const { from, caseStart, margins } of predictInBatches(encoderFor(log, model), model, cases, lengths, true)) {
    for (let at = 0; at + 1 < caseStart.length; at++) {
      const [place, watched] = [from + at, { peak: 0 }];
      const day = dayOf(log, cases[place]) || 0;
      for (let prefix = 1; prefix <= lengths[place]; prefix++)
        if (
          policy.fires(
            watched,
            probability(model.calibration, margins[caseStart[at] + prefix - 1]),
            day,
            !firedAt[place],
          )
        )
          firedAt[place] = prefix;
    }
  }
  const atOnce = new Int32Array(cases.length).fill(1);
  return { alarms: figuresOf(log, cases, firedAt, replay), trivialAlarms: figuresOf(log, cases, atOnce, replay) };
}

function dayOf(log: EventLog, caseIndex: number): number {
  return Math.floor(wallTimeOf(log, log.caseStart[caseIndex]) / DAY);
}

/** `firedAt` has the event of each case's alarm, from 1, or else 0. */
function figuresOf(log: EventLog, cases: Int32Array, firedAt: Int32Array, replay: Replay): AlarmFigures {
  const { labels, share, withPool } = replay;
  const [leadDays, leadEvents]: number[][] = [[], []];
  let [alarms, right, wrong] = [0, 0, 0];
  for (const [at, caseIndex] of cases.entries()) {
    if (!firedAt[at]) continue;
    alarms++;
    if (labels.status[caseIndex] === Status.normal) wrong++;
    if (labels.status[caseIndex] !== Status.deviant) continue;
    right++;
    const length = caseLength(log, caseIndex);
    const decided = labels.decidedEvent[caseIndex] || length;
    if (firedAt[at] >= decided) continue;
    const timeAt = (prefix: number): number => log.time[log.caseStart[caseIndex] + Math.min(prefix, length) - 1];
    leadDays.push((timeAt(decided) - timeAt(firedAt[at])) / DAY);
    leadEvents.push(decided - firedAt[at]);
  }
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
  const having = (status: number): number => cases.filter((at) => labels.status[at] === status).length;
  return {
    alarms,
    perDay: alarms / share / (dayOf(log, cases[cases.length - 1]) - dayOf(log, cases[0]) + 1),
    right: withPool ? Number.NaN : right / (right + wrong),
    normalsAlarmed: withPool ? Number.NaN : wrong / having(Status.normal),
    othersAlarmed: (alarms - right) / (cases.length - having(Status.deviant)),
    caught: leadEvents.length / having(Status.deviant),
    leadDays: median(leadDays),
    leadEvents: median(leadEvents),
  };
}
