import type { ContextSettings } from "../context/settings.ts";
import { range } from "../core/arrays.ts";
import { datesIn } from "../ingest/time/date-attributes.ts";
import { type Attribute, caseLength, type EventLog, findAttribute, givenCount } from "../log/log.ts";
import { categoryOf } from "../log/values.ts";
import { knownAfter } from "./hindsight/future-dates.ts";
import type { FeaturePlan, LateColumn, PlannedAttribute } from "./plan.ts";
import type { Family } from "./registry.ts";
import { familyNamed } from "./registry.ts";
import { eachExecution, type MiningSet, Support, type TrainingSpan } from "./support.ts";

export interface PlanOptions {
  readonly families: readonly Family[];
  /** Names of attributes that must not become features. */
  readonly leaveOut?: readonly string[];
  readonly late?: readonly LateColumn[];
  /** For a model of running cases: the date columns that must not be seen ahead of their time. */
  readonly pastDates?: readonly string[];
  /** The labelled cases from which patterns are chosen. */
  readonly mining?: MiningSet;
  readonly context?: ContextSettings;
}

const MOST_ACTIVITIES = 2000;
const MOST_VALUES = 500;
/** Of all categories together, so that a very wide log cannot exhaust memory. */
const MOST_VALUES_IN_ALL = 10_000;

/** Chooses features from the events in `span` alone: whatever enough of its cases share. */
export function fitPlan(span: TrainingSpan, options: PlanOptions): FeaturePlan {
  const { families, leaveOut = [], late = [], pastDates = [], mining } = options;
  const { log } = span;
  const activityCodes = commonActivities(span, MOST_ACTIVITIES);
  const placeOf = new Int32Array(log.activity.texts.length).fill(-1);
  for (const [place, code] of activityCodes.entries()) placeOf[code] = place;

  const chosen = families.map(familyNamed);
  const read = new Set(chosen.flatMap(({ reads = [] }) => reads));
  const usable = log.attributes.filter(
    ({ name, type, level }) =>
      (type === "category" || type === "number") && !leaveOut.includes(name) && read.has(`${level} attributes`),
  );
  const dates = log.attributes
    .filter(({ name, type }) => type === "date" && !leaveOut.includes(name) && read.has("dates"))
    .flatMap((attribute) => plannedDate(log, attribute, pastDates.includes(attribute.name)) ?? []);
  const categories = usable.filter(({ type }) => type === "category").length;
  const mostValues = Math.min(MOST_VALUES, Math.floor(MOST_VALUES_IN_ALL / categories));
  const { resourceColumn = "" } = log.layout;
  const knowsPeople = !leaveOut.includes(resourceColumn) && !late.some(({ column }) => column === resourceColumn);
  const people = knowsPeople ? findAttribute(log, resourceColumn) : undefined;
  const context = { span, activities: activityCodes.length, placeOf, people, mining };
  const activities = activityCodes.map((code) => log.activity.texts[code]);
  return {
    families,
    activities,
    ...Object.assign({}, ...chosen.map((family) => family.fit?.(context))),
    resource: log.layout.resourceColumn,
    time: read.has("times") ? log.layout.timeColumn : undefined,
    start: read.has("start times") ? log.layout.startColumn : undefined,
    attributes: usable
      .flatMap((attribute) => planned(span, attribute, mostValues) ?? [])
      .concat(dates)
      .flatMap((attribute) => withKnownFrom(attribute, late, activities) ?? []),
    context: read.has("other cases") ? options.context : undefined,
  };
}

/** Counts take little room beside features, so a plan for them has far more names, from fewer columns. */
const PLAIN = { activities: 20_000, values: 20_000, columns: 48 };

/** A plan without features: the activities and columns that enough cases of a log share, the fullest columns first. */
export function fitPlainPlan(log: EventLog, leaveOut: readonly string[], context?: ContextSettings): FeaturePlan {
  const cases = range(log.caseIds.length);
  const span = { log, cases, lengths: cases.map((caseIndex) => caseLength(log, caseIndex)) };
  const { resourceColumn, timeColumn } = log.layout;
  const usable = log.attributes
    .filter(({ name, type }) => (type === "category" || type === "number") && !leaveOut.includes(name))
    .map((attribute) => ({
      attribute,
      fullness: attribute.name === resourceColumn ? Infinity : Math.min(1, givenCount(attribute) / cases.length),
    }))
    .sort((a, b) => b.fullness - a.fullness)
    .slice(0, PLAIN.columns);
  return {
    families: [],
    activities: commonActivities(span, PLAIN.activities).map((code) => log.activity.texts[code]),
    resource: leaveOut.includes(resourceColumn ?? "") ? undefined : resourceColumn,
    time: timeColumn,
    attributes: usable.flatMap(({ attribute }) => planned(span, attribute, PLAIN.values) ?? []),
    context,
  };
}

function commonActivities(span: TrainingSpan, most: number): number[] {
  const support = new Support();
  eachExecution(span, (caseIndex, event) => support.count(span.log.activity.codes[event], caseIndex));
  return support.commonest(most, span);
}

/** Nothing for a late column whose activities training never gets to see. */
function withKnownFrom(
  attribute: PlannedAttribute,
  late: readonly LateColumn[],
  activities: readonly string[],
): PlannedAttribute | undefined {
  const names = late.find(({ column }) => column === attribute.name)?.knownFrom;
  if (!names) return attribute;
  const knownFrom = names.map((name) => activities.indexOf(name)).filter((place) => place >= 0);
  return knownFrom.length ? { ...attribute, knownFrom } : undefined;
}

/** The attribute as the plan holds it, or nothing if it cannot tell cases apart. */
function planned(span: TrainingSpan, attribute: Attribute, mostValues: number): PlannedAttribute | undefined {
  const { name, level, type, texts } = attribute;
  const support = new Support();
  // A number needs only to vary.
  const gaps = countValues(span, attribute, support, type === "number" ? 2 : Infinity);
  if (support.keys.length + (gaps ? 1 : 0) < 2) return undefined;
  if (type === "number") return { name, level };
  const values = new Set(support.commonest(mostValues, span).map((code) => categoryOf(texts[code])));
  return values.size ? { name, level, values: [...values] } : undefined;
}

/** Nothing for one date throughout, in a log without times, or if it is unclear which is the day and which the month. */
function plannedDate(log: EventLog, attribute: Attribute, onlyPast: boolean): PlannedAttribute | undefined {
  const { name, level, texts } = attribute;
  const reading = datesIn(texts, log.layout.dateOrder);
  if ("unclear" in reading || texts.length <= 2 || log.layout.timeColumn === undefined) return undefined;
  return {
    name,
    level,
    date: { order: reading.order, knownAfter: onlyPast ? knownAfter(log, attribute, reading.dates) : undefined },
  };
}

/** Counts the cases that have each value until it has met `enough` values, and says whether the value is missing anywhere. */
function countValues(
  { log, cases, lengths }: TrainingSpan,
  { codes, perCase }: Attribute,
  support: Support,
  enough: number,
): boolean {
  let gaps = false;
  for (let at = 0; at < cases.length && support.keys.length < enough; at++) {
    const first = perCase ? cases[at] : log.caseStart[cases[at]];
    for (let index = first; index < first + (perCase ? 1 : lengths[at]); index++) {
      if (codes[index]) support.count(codes[index], cases[at]);
      else gaps = true;
    }
  }
  return gaps;
}
