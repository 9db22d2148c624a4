import { flagsIn } from "../../context/log-context.ts";
import { sum } from "../../core/arrays.ts";
import { LogEvents } from "../../features/rows/log-events.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import type { EventLog } from "../../log/log.ts";
import type { SeenCase } from "../breaches/seen-case.ts";
import { Lacks } from "../habits/sampled-cases.ts";
import { Surprises, type Usage } from "./surprises.ts";
import { contributionOf, heightsOf, SEGMENTS, segmentOf, type Weights } from "./weights.ts";

/** What is usual in a log, and how much each kind of surprise says that something went wrong. */
export interface Normality extends Usage, Weights {}

/** The ends that each case of a log lacks. */
export function lacksOf(log: EventLog, closedBy?: readonly string[]): Uint8Array {
  const { running, beganEarlier } = completenessOf(log, closedBy);
  return running.map((isRunning, at) => (isRunning ? Lacks.end : 0) | (beganEarlier[at] ? Lacks.beginning : 0));
}

/** Beyond these log-odds more surprises add ever less, so that the scores of very odd cases still differ. */
const SURE = 5;

/** Weighs the surprises of a case into the log-odds that it is unusual. */
export class Unusualness extends Surprises {
  readonly normality: Normality;
  readonly #heights: Float64Array;

  constructor(normality: Normality) {
    super(normality);
    this.normality = normality;
    this.#heights = heightsOf(normality.slopes);
  }

  /** Of the case at hand, so far. */
  margin(): number {
    return this.marginOf(this.walker.history.state.values, this.first);
  }

  /** For the surprises that start at `first`. The odds of their weighed sum and those of the gravest breach add up. */
  marginOf(values: Float64Array, first = 0): number {
    const { bias } = this.normality;
    let weighed = bias;
    let odds = 0;
    for (let place = 0; place < this.count; place++) {
      const surprise = values[first + place];
      if (!surprise) continue;
      weighed += this.weighed(place, surprise);
      odds = Math.max(odds, this.#breachOdds(place, surprise));
    }
    if (weighed > SURE) weighed = SURE + 2 * Math.log1p((weighed - SURE) / 2);
    return odds ? Math.log(odds + Math.exp(weighed)) : weighed;
  }

  weighed(place: number, surprise: number): number {
    return contributionOf(this.normality.slopes, this.#heights, place, surprise);
  }

  /** What each of the surprises adds to the bias. */
  contributions(surprises: Float64Array): Float64Array {
    const { bias } = this.normality;
    const parts = surprises.slice(0, this.count).map((surprise, at) => this.weighed(at, surprise));
    const odds = parts.map((_, place) => this.#breachOdds(place, surprises[place]));
    const whole = this.marginOf(surprises) - bias;
    parts[odds.indexOf(Math.max(...odds))] += Math.max(0, whole - sum(parts));
    const scale = whole / sum(parts) || 0;
    return parts.map((part) => scale * part);
  }

  #breachOdds(place: number, surprise: number): number {
    return surprise > 1 ? this.normality.breachOdds[place * SEGMENTS + segmentOf(surprise)] : 0;
  }
}

/** The same for the cases of one log. */
export class LogUnusualness extends Unusualness {
  readonly events: LogEvents;
  readonly #log: EventLog;
  readonly #lacks?: Uint8Array;

  /** Without `lacks`, every case is taken to run, from its first event on. */
  constructor(normality: Normality, log: EventLog, lacks?: Uint8Array) {
    super(normality);
    this.events = new LogEvents(log, normality.plan);
    this.#log = log;
    this.#lacks = lacks;
  }

  walk(caseIndex: number, length: number, after?: () => void): void {
    this.walker.walkCase(this.#log, this.events, caseIndex, length, this.#lacks?.[caseIndex] ?? Lacks.end, after);
  }

  seenCase(caseIndex: number, length: number): SeenCase {
    const { activity, caseStart, phase } = this.#log;
    const activityAt = (position: number): string | undefined =>
      position >= 1 &&
      position <= length &&
      (!phase || phase[caseStart[caseIndex] + position - 1] === this.normality.phase)
        ? activity.texts[activity.codes[caseStart[caseIndex] + position - 1]]
        : undefined;
    return { length, activityAt, flags: flagsIn(this.#log, this.normality.plan.context, caseIndex, length) };
  }

  /** For each case after its first `lengths[i]` events, or after each of them. */
  margins(cases: Int32Array, lengths: Int32Array, everyPrefix: boolean): Float32Array {
    const margins = new Float32Array(everyPrefix ? lengths.reduce((a, b) => a + b, 0) : cases.length);
    let row = 0;
    const note = (): void => {
      margins[row++] = this.margin();
    };
    for (let at = 0; at < cases.length; at++) {
      this.walk(cases[at], lengths[at], everyPrefix ? note : undefined);
      if (!everyPrefix) note();
    }
    return margins;
  }
}
