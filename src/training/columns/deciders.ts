import { range } from "../../core/arrays.ts";
import { type Markers, markersOf, rankShift, Side } from "../../features/hindsight/markers.ts";
import { firstOfAny, sampleOf, type Traces, tracesOf } from "../../features/hindsight/traces.ts";
import { type LogLabels, Status } from "../../labels/labels.ts";
import { caseLength, caseTimes, type EventLog, lastCode } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import type { Decider } from "../../model/report.ts";

const MOST_ACTIVITIES = 3;
const COINCIDENCE = Math.log(1e-3);
/** The share of a label's cases that must have one of the activities, and the share of those with one that have the label. */
const LEAST = { covered: 0.9, pure: 0.95 };
/** Fewer normal cases cannot show that an activity is pure. */
const LEAST_NORMALS = 10;
const CLEAR_SHIFT = 4;

/** Looks only for a label whose cases mostly come without a deciding event. */
export function findDeciders(
  log: EventLog,
  { status, decidedEvent }: Pick<LogLabels, "status" | "decidedEvent">,
): Decider[] {
  const [deviants, normals, pool] = [Status.deviant, Status.normal, Status.unlabelled].map((wanted) =>
    range(status.length).filter((caseIndex) => status[caseIndex] === wanted),
  );
  const lacksEvents = (cases: Int32Array): boolean =>
    cases.filter((caseIndex) => decidedEvent[caseIndex]).length < cases.length / 2;
  const search = (label: Decider["label"], group: Int32Array, others: Int32Array, passes: Test): Decider[] => {
    if (!lacksEvents(group) || !others.length) return [];
    const inside = sampleOf(log, group);
    const traces = tracesOf(log, Int32Array.of(...inside, ...sampleOf(log, others)), inside.length);
    const sides = Uint8Array.from(traces.cases, (_, at) => (at < inside.length ? Side.inside : Side.outside));
    const markers = markersOf(traces, sides, MOST_ACTIVITIES);
    const { activities, insideShare, outsideShare, logChance } = markers;
    // What the first event tells was never open, and leaves no prefix to measure on.
    const later = inside.filter((_, at) => firstOfAny(activities, at) > 1).length;
    if (insideShare < LEAST.covered || logChance >= COINCIDENCE || later < inside.length / 2) return [];
    const purity = (insideShare * group.length) / (insideShare * group.length + outsideShare * others.length);
    return passes(markers, purity, traces, sides) ? [{ label, activities: activities.map(({ name }) => name) }] : [];
  };
  const isPure: Test = ({ outsideShare }, purity) => purity >= LEAST.pure && outsideShare <= 1 - LEAST.covered;
  if (normals.length >= LEAST_NORMALS)
    return [...search("deviant", deviants, normals, isPure), ...search("normal", normals, deviants, isPure)];
  return search("deviant", deviants, pool, (markers, _, traces, sides) => {
    const codes = markers.activities.map(({ code }) => code);
    const holds = (caseIndex: number): boolean => firstEventOf(log, caseIndex, codes) > 0;
    return normals.filter(holds).length <= normals.length / 4 && looksLikeSample(traces, sides, markers);
  });
}

type Test = (markers: Markers, purity: number, traces: Traces, sides: Uint8Array) => boolean;

/** The position, from 1, of a case's first event with one of the activity codes; 0 if it has none. */
export function firstEventOf({ activity, caseStart }: EventLog, caseIndex: number, codes: readonly number[]): number {
  const activities = activity.codes.subarray(caseStart[caseIndex], caseStart[caseIndex + 1]);
  return activities.findIndex((code) => codes.includes(code)) + 1;
}

/**
 * Whether the known deviants look like any other cases with the activities. If something else sets them apart, the
 * activities are only on the way to the outcome, and do not settle it.
 */
function looksLikeSample({ log, cases, activities }: Traces, sides: Uint8Array, markers: Markers): boolean {
  const holders = sides.map((side, at) => (firstOfAny(markers.activities, at) ? side : Side.aside));
  const differs = (values: ArrayLike<number>): boolean => Math.abs(rankShift(values, holders)) > CLEAR_SHIFT;
  const differsIn = (measure: (caseIndex: number) => number): boolean => differs(Float64Array.from(cases, measure));
  const isCommon = (count: Int32Array): boolean =>
    count.filter((times, at) => times && holders[at] === Side.inside).length >= Math.max(3, markers.inside / 4);
  return !(
    differsIn((caseIndex) => caseLength(log, caseIndex)) ||
    differsIn((caseIndex) => caseTimes(log, caseIndex).duration) ||
    activities.some(({ count }) => isCommon(count) && differs(count)) ||
    log.attributes.some(
      (attribute) =>
        attribute.type === "number" &&
        differsIn((caseIndex) => numbersOf(attribute)[lastCode(log, attribute, caseIndex)]),
    )
  );
}
