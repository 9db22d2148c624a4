import { sum, valueAtRank } from "../../core/arrays.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { EventCoding } from "../../features/rows/event-coding.ts";
import { LogEvents } from "../../features/rows/log-events.ts";
import { Vocabulary } from "../../features/vocabulary.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import { QUANTILES } from "../../normality/profiles/profile.ts";
import { Census, type Sample, START, sampleOf } from "./census.ts";

export interface ColumnBaseline {
  /** Whether the end of the training log looked like the rest. If not, later data are expected to differ too. */
  readonly steady: boolean;
  /** Of a category: the share of its values that the plan knows. */
  readonly known: number;
  /** Of a number: evenly spaced quantiles of its sizes other than 0, within the first `reach` events of a case. */
  readonly quantiles: readonly number[];
  readonly reach: number;
}

/** What the training log held, so that changed data can be told from it. */
export interface Baseline {
  /** Also those that are too rare, or come too late, to be features. */
  readonly activities: readonly string[];
  /** How often one activity directly followed another, by their places. The place -1 is the start of a case. */
  readonly steps: readonly (readonly [from: number, to: number, count: number])[];
  /** The places of the activities that were still in use at the end of the training log. */
  readonly recent: readonly number[];
  /** One for each attribute of the plan. */
  readonly columns: readonly ColumnBaseline[];
}

const MOST_ACTIVITIES = 20_000;
const MOST_STEPS = 5000;
/** The share of the events that count as the end of the training log. */
const RECENT = 0.1;
/** A steady category had met this share of its recent values before, and a steady number kept its size within this factor. */
const STEADY = { carried: 0.6, factor: 3 };
/** Fewer values than this say nothing about a column. */
export const LEAST_VALUES = 20;

type Visit = (position: number, previous: string, activity: string, values: ArrayLike<number>, index: number) => void;

/** Visits the events of a sample. An activity goes by its spelling among the `known` ones, if it has one. */
export function eachEvent(
  log: EventLog,
  plan: FeaturePlan,
  known: readonly string[],
  { cases, lengths }: Sample,
  visit: Visit,
): void {
  const events = new LogEvents(log, plan);
  const vocabulary = new Vocabulary(known);
  const names = log.activity.texts.map((text) => known[vocabulary.placeOf(text)] ?? text);
  const { codes } = log.activity;
  const visitCase = (caseIndex: number, length: number): void => {
    events.openCase(caseIndex);
    for (let position = 1, index = log.caseStart[caseIndex]; position <= length; position++, index++) {
      events.readValues(index);
      visit(position, position > 1 ? names[codes[index - 1]] : START, names[codes[index]], events.event.values, index);
    }
  };
  for (let at = 0; at < cases.length; at++) visitCase(cases[at], lengths[at]);
}

export function quantilesOf(values: readonly number[]): number[] {
  if (values.length < LEAST_VALUES) return [];
  const sorted = new Float64Array(values).sort();
  return Array.from({ length: QUANTILES }, (_, at) => sorted[Math.floor(((at + 0.5) * sorted.length) / QUANTILES)]);
}

export function baselineOf(log: EventLog, model: { plan: FeaturePlan; prefixes?: number }): Baseline {
  const { plan } = model;
  const activities = log.activity.texts.slice(1, MOST_ACTIVITIES + 1);
  const sample = sampleOf(log, model);
  const reaches = reachesOf(log, plan, sample);
  const isRecent = recencyOf(log, sample);
  const [whole, recent] = [new Census(plan, reaches), new Census(plan, reaches)];
  eachEvent(log, plan, activities, sample, (position, previous, activity, values, index) => {
    whole.add(position, previous, activity, values);
    if (isRecent(index)) recent.add(position, previous, activity, values);
  });
  const places = new Map([START, ...activities].map((name, at) => [name, at - 1]));
  const steps = [...whole.steps].flatMap(([activity, before]) =>
    [...before].flatMap(([previous, { count }]) => {
      const [from, to] = [places.get(previous), places.get(activity) ?? -1];
      return from === undefined || to < 0 ? [] : [[from, to, count] as const];
    }),
  );
  return {
    activities,
    steps: steps.sort((a, b) => b[2] - a[2]).slice(0, MOST_STEPS),
    recent: [...activities.keys()].filter((place) => recent.steps.has(activities[place])),
    columns: reaches.map((reach, place) => columnBaseline(whole, recent, place, reach)),
  };
}

function columnBaseline(whole: Census, recent: Census, place: number, reach: number): ColumnBaseline {
  const [counts, lately] = [whole.categories[place], recent.categories[place]];
  if (counts && lately) {
    const carried = sum(lately.filter((count, value) => value > 0 && counts[value] > count));
    const known = 1 - counts[0] / sum(counts) || 0;
    return { steady: carried / sum(lately) >= STEADY.carried, known, quantiles: [], reach: 0 };
  }
  const quantiles = quantilesOf(whole.sizes[place]);
  const growth = quantilesOf(recent.sizes[place])[QUANTILES / 2] / quantiles[QUANTILES / 2];
  // Too few recent values give NaN, and show no trend.
  return { steady: !(Math.abs(Math.log(growth)) > Math.log(STEADY.factor)), known: 0, quantiles, reach };
}

/**
 * For each number, the fewest first events of a case that give a fair sample of it. A number may grow along a case,
 * and comparing only its earliest values keeps young cases from looking like a change of scale.
 */
function reachesOf(log: EventLog, plan: FeaturePlan, sample: Sample): number[] {
  const longest = sample.lengths.reduce((most, length) => Math.max(most, length), 0);
  const coding = new EventCoding(plan);
  return plan.attributes.map(({ name, values, date }) => {
    if (date) return 0;
    const column = values ? undefined : coding.columnOf(log, name);
    const counts = column ? nonZerosByPosition(log, column, sample, longest) : new Int32Array(longest);
    const wanted = Math.max(2 * LEAST_VALUES, Math.max(...counts) / 2);
    let reach = 0;
    for (let total = 0; total < wanted && reach < longest; reach++) total += counts[reach];
    return reach;
  });
}

function nonZerosByPosition(log: EventLog, column: Attribute, { cases, lengths }: Sample, longest: number): Int32Array {
  const [counts, numbers, { codes, perCase }] = [new Int32Array(longest), numbersOf(column), column];
  for (let at = 0; at < cases.length; at++) {
    const first = log.caseStart[cases[at]];
    for (let offset = 0; offset < lengths[at]; offset++)
      if (numbers[codes[perCase ? cases[at] : first + offset]]) counts[offset]++;
  }
  return counts;
}

/** Whether an event is among the latest of the sample: by its time or, in a log without times, by its place. */
function recencyOf(log: EventLog, { cases, lengths }: Sample): (index: number) => boolean {
  const time = log.layout.timeColumn === undefined ? undefined : log.time;
  const moments = new Float64Array(sum(lengths));
  let count = 0;
  for (let at = 0; at < cases.length; at++) {
    for (let index = log.caseStart[cases[at]], end = index + lengths[at]; index < end; index++) {
      moments[count] = time ? time[index] : index;
      if (!Number.isNaN(moments[count])) count++;
    }
  }
  const from = valueAtRank(moments.subarray(0, count), Math.floor((1 - RECENT) * count));
  return (index) => (time ? time[index] : index) >= from;
}
