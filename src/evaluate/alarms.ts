import { type LogLabels, Status } from "../labels/labels.ts";
import { caseLength, caseTimes, type EventLog } from "../log/log.ts";
import { DAY } from "../log/timestamps.ts";
import { probability } from "../model/link.ts";
import type { Model } from "../model/model.ts";
import { encoderFor, predictInBatches } from "../model/score.ts";
import { AlarmPolicy, type PolicyOptions } from "../monitor/policy.ts";

/** What a monitor would have done with the test cases. A figure that the labels or the log cannot give is NaN. */
export interface AlarmFigures {
  readonly alarms: number;
  readonly perDay: number;
  /** The share of the alarms on labelled cases that were on deviants. */
  readonly right: number;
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

/**
 * Plays each whole test case through the monitor's policy, in the order of their starts. An alarm counts for the day
 * on which its case began, since the test lacks the older cases that would fill its first days.
 */
export function replayAlarms(
  log: EventLog,
  test: Int32Array,
  model: Model,
  { labels, policy: options, share, withPool }: Replay,
): AlarmFigures {
  const dayOf = (caseIndex: number): number => Math.floor(log.localClock.toWall(caseTimes(log, caseIndex).start) / DAY);
  const cases = test
    .filter((at) => caseLength(log, at))
    .sort((a, b) => caseTimes(log, a).start - caseTimes(log, b).start || a - b);
  const policy = new AlarmPolicy(options, model.threshold, share);
  const [leadDays, leadEvents]: number[][] = [[], []];
  let [alarms, right, wrong] = [0, 0, 0];
  const lengths = cases.map((caseIndex) => caseLength(log, caseIndex));
  for (const { from, caseStart, margins } of predictInBatches(encoderFor(log, model), model, cases, lengths, true)) {
    for (let at = 0; at + 1 < caseStart.length; at++) {
      const [caseIndex, length, watched] = [cases[from + at], lengths[from + at], { peak: 0 }];
      const day = dayOf(caseIndex) || 0;
      let firedAt = 0;
      for (let prefix = 1; prefix <= length; prefix++)
        if (policy.fires(watched, probability(model.link, margins[caseStart[at] + prefix - 1]), day, !firedAt))
          firedAt = prefix;
      if (!firedAt) continue;
      alarms++;
      if (labels.status[caseIndex] === Status.normal) wrong++;
      if (labels.status[caseIndex] !== Status.deviant) continue;
      right++;
      const decided = labels.decidedEvent[caseIndex] || length;
      if (firedAt >= decided) continue;
      const timeAt = (prefix: number): number => log.time[log.caseStart[caseIndex] + Math.min(prefix, length) - 1];
      leadDays.push((timeAt(decided) - timeAt(firedAt)) / DAY);
      leadEvents.push(decided - firedAt);
    }
  }
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
  return {
    alarms,
    perDay: alarms / share / (dayOf(cases[cases.length - 1]) - dayOf(cases[0]) + 1),
    right: withPool ? Number.NaN : right / (right + wrong),
    caught: leadEvents.length / cases.filter((at) => labels.status[at] === Status.deviant).length,
    leadDays: median(leadDays),
    leadEvents: median(leadEvents),
  };
}
