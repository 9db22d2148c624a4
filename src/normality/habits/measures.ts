// What each kind of habit finds at the next step of a case. A measure is NaN where the habit does not apply.
import { ANY_STEP, type Habit } from "./habit.ts";
import type { History, Step } from "./history.ts";

/** A habit with every field set, so that all have one shape. */
export interface Test
  extends Required<Pick<Habit, "kind" | "activity" | "other" | "given" | "column" | "otherColumn" | "unit">> {
  readonly place: number;
  readonly sign: number;
  /** It measures the same as the test before it, in the other direction. */
  readonly isTwin: boolean;
  readonly fromHour: number;
  readonly toHour: number;
  readonly peers: Habit["peers"];
  readonly unless: Habit["unless"];
  readonly heardAbove: number;
  /** How often it has applied, in how many cases, and the number of the latest. */
  times: number;
  cases: number;
  latestCase: number;
}

/** Waits are measured in factors, and this keeps a wait of 0 from being infinitely short. */
const SHORTEST_WAIT = 60_000;

export const waitMeasure = (milliseconds: number): number => Math.log(SHORTEST_WAIT + milliseconds);
export const waitOf = (measure: number): number => Math.max(0, Math.exp(measure) - SHORTEST_WAIT);

export function peopleMeasure({ kind, other }: Test, history: History, person: number): number {
  const earlier = history.personOf(other);
  if (kind === "unchecked") return history.previous === other && earlier === person ? 1 : 0;
  if (!earlier) return Number.NaN;
  return (person === earlier) === (kind === "samePerson") ? 1 : 0;
}

export function orderMeasure({ kind, other }: Test, history: History): number {
  return history.times(other) > 0 === (kind === "after") ? 1 : 0;
}

export function endMeasure({ given, other }: Test, history: History): number {
  return given !== ANY_STEP && !history.times(given) ? Number.NaN : history.times(other) ? 0 : 1;
}

export function timeMeasure({ kind, fromHour, toHour }: Test, { hour, weekday }: History): number {
  if (kind === "weekend") return weekday < 0 ? Number.NaN : weekday >= 5 ? 1 : 0;
  return hour < 0 ? Number.NaN : hour >= fromHour && hour < toHour ? 1 : 0;
}

export function amountMeasure(test: Test, history: History, step: Step): number {
  const { kind, sign, peers } = test;
  const value = history.brought(step, test.column);
  if (Number.isNaN(value)) return value;
  if (kind === "above" || kind === "below") {
    const base = history.valueAt(test.other, test.otherColumn);
    return value > 0 && base > 0 ? sign * Math.log(value / base) : Number.NaN;
  }
  const group = peers ? history.latest(peers.column) : Number.NaN;
  const level = peers && group >= 0 && group < peers.levels.length ? peers.levels[group] : 0;
  return sign * (Math.asinh(value / test.unit) - level);
}
