import { isFlagKind } from "../context/flags.ts";
import type { FeaturePlan } from "../features/plan.ts";
import { DAY, HOUR, MINUTE } from "../log/time-units.ts";
import type { Sighting } from "../normality/breaches/view-words.ts";
import type { Exception } from "../normality/exceptions/exception.ts";
import { ANY_STEP, type Condition, END, type Habit, signOf } from "../normality/habits/habit.ts";
import { waitOf } from "../normality/habits/measures.ts";
import { FIRST_PLACE, FLOW_VIEWS, Symbols, viewedColumns } from "../normality/sequences/views.ts";
import type { LogUnusualness } from "../normality/unusual/unusualness.ts";
import { FLAG_COLUMNS } from "../rules/events/flag-columns.ts";
import { spellingOf } from "../rules/scope.ts";
import { inQuotes } from "../rules/syntax/scanner.ts";

const UNITS = [
  ["days", DAY],
  ["hours", HOUR],
  ["minutes", MINUTE],
  ["seconds", 1000],
] as const;
/** A limit is rounded by at most this share. */
const MOST_ROUNDING = 0.02;

/** A rule that selects the cases of a discovered exception, so that it can be saved as a control. */
export function ruleOf(exception: Exception, { normality: { plan } }: LogUnusualness): string {
  const { habit, sighting } = exception;
  return habit ? habitRule(plan, habit, exception) : sightingRule(plan, sighting as Sighting);
}

/** One of some names, marked where another differs from it only in spelling. */
function nameAmong(names: readonly string[], place: number): string {
  const spelling = spellingOf(names[place]);
  const hasTwin = names.some((name, at) => at !== place && spellingOf(name) === spelling);
  return `${hasTwin ? "exactly " : ""}${inQuotes(names[place])}`;
}

const activityIn = (plan: FeaturePlan, place = ANY_STEP): string =>
  place < 0 ? "*" : nameAmong(plan.activities, place);
const columnIn = (plan: FeaturePlan, place = 0): string => inQuotes(plan.attributes[place].name);
const valueIn = (plan: FeaturePlan, column: number, place: number): string =>
  nameAmong(plan.attributes[column].values ?? [], place);
const latestIn = (plan: FeaturePlan, place = 0, isAtEvent = true): string =>
  `${isAtEvent && plan.attributes[place].level === "case" ? "" : "latest "}${columnIn(plan, place)}`;

function sightingRule(plan: FeaturePlan, { view, outcome, near }: Sighting): string {
  const activity = (symbol: number): string => activityIn(plan, symbol - FIRST_PLACE);
  if (view >= FLOW_VIEWS) {
    const column = viewedColumns(plan)[(view - FLOW_VIEWS) / 2];
    return `Event[${activity(near)}] where ${columnIn(plan, column)} = ${valueIn(plan, column, outcome - FIRST_PLACE)}`;
  }
  if (outcome === Symbols.end) return `last activity = ${activity(near)}`;
  if (near === Symbols.start) return `first activity = ${activity(outcome)}`;
  return `Event[${activity(outcome)}]${near ? ` where directly after ${activity(near)}` : ""}`;
}

function habitRule(plan: FeaturePlan, habit: Habit, exception: Exception): string {
  const { kind, activity, other, given = ANY_STEP, column, unless, limit } = habit;
  const name = activityIn(plan, activity);
  const excuse = unless ? [`not ${excuseOf(plan, unless, activity !== END)}`] : [];
  if (isFlagKind(kind))
    return `Event[*] where ${[`${inQuotes(FLAG_COLUMNS[kind].name)} = true`, ...excuse].join(" and ")}`;
  if (kind === "lacks") {
    const present = given === ANY_STEP ? [] : [`count[${activityIn(plan, given)}] > 0`];
    return [...present, `count[${activityIn(plan, other)}] = 0`, ...excuse].join(" and ");
  }
  if (kind === "repeat" && !unless) return `count[${name}] > ${Math.floor(limit)}`;
  // What describes a whole case is judged once, at the first step at which it is known.
  const isOfCase = column !== undefined && plan.attributes[column].level === "case";
  const opening =
    isOfCase && (unless || habit.peers || habit.otherColumn !== undefined)
      ? `First[${name}] with ${columnIn(plan, column)}`
      : `${kind === "missing" || kind === "after" ? "First" : "Event"}[${name}]`;
  return `${opening} where ${[breachOf(plan, habit, exception), ...excuse].join(" and ")}`;
}

function excuseOf(plan: FeaturePlan, { about, place, is, value }: Condition, isAtEvent: boolean): string {
  const operator = { equal: "=", below: "<", from: ">=" }[is];
  if (about !== "activity")
    return `(${latestIn(plan, place, isAtEvent)} ${operator} ${about === "number" ? value : valueIn(plan, place, value)})`;
  if (isAtEvent && is === "from" && value === 1) return `after ${activityIn(plan, place)}`;
  return `(${isAtEvent ? "earlier" : "count"}[${activityIn(plan, place)}] ${operator} ${value})`;
}

function breachOf(plan: FeaturePlan, habit: Habit, { comesLater, measures }: Exception): string {
  const { kind, limit, hours = [0, 0] } = habit;
  const [other, sign] = [activityIn(plan, habit.other), signOf(habit)];
  const operator = sign > 0 ? ">" : "<";
  const nearest = measures.reduce((least, measure) => Math.min(least, measure), Infinity);
  const limitIn = (inverse: (measure: number) => number): number =>
    roundedLimit(inverse(sign * limit), inverse(sign * nearest));
  switch (kind) {
    case "missing":
      return `not after ${other} and ${comesLater ? "" : "not "}before ${other}`;
    case "after":
      return `after ${other}`;
    case "repeat":
      return `count[${activityIn(plan, habit.activity)}] > ${Math.floor(limit)}`;
    case "unchecked":
      return `directly after ${other} and person = person[${other}]`;
    case "samePerson":
    case "otherPerson":
      return `person ${kind === "samePerson" ? "=" : "!="} person[${other}]`;
    case "hours":
      return `hour between ${hours[0]} and ${hours[1] - 1}`;
    case "weekend":
      return "weekday in {Saturday, Sunday}";
    case "rush":
    case "delay": {
      const [unit, size] = UNITS.find(([, length]) => waitOf(sign * limit) >= length) ?? UNITS[3];
      const wait = limitIn((measure) => waitOf(measure) / size);
      return `directly after ${other} and wait ${operator} ${wait < 1e-6 ? wait.toFixed(12) : wait} ${unit}`;
    }
    case "high":
    case "low":
      return valueBreach(plan, habit, (level) => {
        const value = limitIn((measure) => (habit.unit ?? 1) * Math.sinh(measure + level));
        return `${columnIn(plan, habit.column)} ${operator} ${value}`;
      });
    case "above":
    case "below": {
      const value = columnIn(plan, habit.column);
      const base = other === "*" ? latestIn(plan, habit.otherColumn) : `${columnIn(plan, habit.otherColumn)}[${other}]`;
      return `${value} ${operator} ${base} * ${limitIn(Math.exp)} and ${sign > 0 ? base : value} > 0`;
    }
    default:
      return `${columnIn(plan, habit.column)} > ${limit}`;
  }
}

/** With peer groups, each has its limit, and one more holds for the cases of no group. */
function valueBreach(plan: FeaturePlan, { peers }: Habit, beyond: (level: number) => string): string {
  const byTest = new Map<string, string[]>();
  const elsewhere = beyond(0);
  for (const [group, level] of peers?.levels.entries() ?? []) {
    const test = beyond(level);
    if (peers && test !== elsewhere)
      byTest.set(test, [...(byTest.get(test) ?? []), valueIn(plan, peers.column, group)]);
  }
  if (!byTest.size) return elsewhere;
  const among = (values: string[]): string =>
    `${latestIn(plan, peers?.column)} ${values.length > 1 ? `in {${values.join(", ")}}` : `= ${values[0]}`}`;
  const groups = [...byTest].map(([test, values]) => `${among(values)} and ${test}`);
  return `(${[...groups, `not (${among([...byTest.values()].flat())}) and ${elsewhere}`].join(" or ")})`;
}

/** The number with the fewest digits from a limit towards the nearest value beyond it, which it does not reach. */
function roundedLimit(limit: number, nearest: number): number {
  const [side, noise] = [Math.sign(nearest - limit), 1e-13 * Math.abs(limit)];
  const room = Math.min(Math.abs(nearest - limit) / 2, MOST_ROUNDING * Math.abs(limit));
  for (let digits = 1; digits <= 15 && limit; digits++) {
    const step = 10 ** (Math.floor(Math.log10(Math.abs(limit))) + 1 - digits);
    const rounded = Number((side * Math.ceil((side * limit - noise) / step) * step).toPrecision(digits));
    if (Math.abs(rounded - limit) <= room) return rounded;
  }
  return limit;
}
