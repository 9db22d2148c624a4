import { kindWords } from "../../context/flag-words.ts";
import { isFlagKind } from "../../context/flags.ts";
import { amount, counted, lasting, thousands } from "../../core/words.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { shownName } from "../../log/column-names.ts";
import { ANY_STEP, type Condition, type CountedHabit, type Habit, signOf } from "../habits/habit.ts";
import { waitOf } from "../habits/measures.ts";

/** What is wrong, and what was expected instead and how often. */
export interface BreachWords {
  readonly what: string;
  readonly expected: string;
}

/** One case's breach: the habit's measure, and the place of the case's peer group among its column's values, or -1. */
export interface Measured {
  readonly measure: number;
  readonly peerGroup: number;
}

/** With as many decimals as it takes not to read as all. */
export function shareText(part: number, whole: number): string {
  const share = (100 * part) / (whole || 1);
  const decimals = part === whole || share < 98.5 ? 0 : Math.max(1, Math.ceil(-Math.log10(100 - share) - 1e-9));
  return `${share.toFixed(decimals)}%`;
}

const clock = (hour: number): string => `${String(hour).padStart(2, "0")}:00`;
const columnName = (plan: FeaturePlan, place = 0): string => shownName(plan, plan.attributes[place].name);

/** The cases that a condition leaves. */
function withoutCondition(plan: FeaturePlan, { about, place, is, value }: Condition): string {
  if (about === "activity") return `${value > 1 ? "no second" : "no earlier"} ${plan.activities[place]}`;
  const name = `${plan.attributes[place].level === "event" ? "a latest " : ""}${columnName(plan, place)}`;
  if (about === "category") return `${name} other than ${plan.attributes[place].values?.[value]}`;
  return `${name} ${is === "below" ? `of ${thousands(value)} or more` : `below ${thousands(value)}`}`;
}

/** What a case must have for a habit to apply to it. */
function requirementOf(plan: FeaturePlan, habit: Habit): string | undefined {
  const { kind, activity, other = 0, given = ANY_STEP, column } = habit;
  if (kind === "lacks") return plan.activities[given];
  if (kind === "samePerson" || kind === "otherPerson") return "both steps";
  if (kind === "rush" || kind === "delay")
    return `${plan.activities[activity]} directly after ${plan.activities[other]}`;
  if (kind === "above" || kind === "below") return "both values";
  return column === undefined ? plan.activities[activity] : `a value for ${subjectOf(plan, activity, column)}`;
}

/** The cases that a habit applies to, such as "18,400 cases with Pay Invoice". */
export function populationText(plan: FeaturePlan, habit: CountedHabit): string {
  const { kind, unless } = habit;
  const traits = [requirementOf(plan, habit), unless && withoutCondition(plan, unless)].filter(Boolean).join(" and ");
  return `${counted(habit.cases, kind === "lacks" ? "finished case" : "case")}${traits && ` with ${traits}`}`;
}

/** For a step that is missing before another, in a case that has it later. */
export function tooEarlyWords(plan: FeaturePlan, habit: CountedHabit): BreachWords {
  const [name, other] = [plan.activities[habit.activity], plan.activities[habit.other ?? 0]];
  return { what: `${name} comes before ${other}`, expected: expectation(plan, habit, `have ${other} first`) };
}

function expectation(plan: FeaturePlan, habit: CountedHabit, kept: string): string {
  return `${shareText(habit.cases - habit.broken, habit.cases)} of ${populationText(plan, habit)} ${kept}`;
}

/** Words a breach in one case or, without a measure, in all the cases that have it. */
export function habitWords(plan: FeaturePlan, habit: CountedHabit, measured?: Measured): BreachWords {
  const [what, kept] = breachAndHabit(plan, habit, measured);
  return { what, expected: expectation(plan, habit, kept) };
}

function breachAndHabit(plan: FeaturePlan, habit: Habit, measured?: Measured): [what: string, kept: string] {
  const { kind, limit, median = 0 } = habit;
  if (isFlagKind(kind)) return kindWords(plan.context, kind);
  const [name, other] = [plan.activities[habit.activity], plan.activities[habit.other ?? 0]];
  const sign = signOf(habit);
  switch (kind) {
    case "missing":
      return [`${other} is missing before ${name}`, "have it"];
    case "lacks":
      return [`The case ends without ${other}`, "have it"];
    case "after":
      return [`${name} comes after ${other}`, `have no ${other} before it`];
    case "repeat": {
      const times = ["once", "twice"][limit - 1] ?? `${limit} times`;
      return [`${name} occurs more than ${times}`, `have it ${limit === 1 ? "only" : "at most"} ${times}`];
    }
    case "unchecked":
      return [`One person does ${other} and then ${name}, with no step in between`, "have no such change"];
    case "samePerson":
      return [`One person does both ${other} and ${name}`, "have two people for them"];
    case "otherPerson":
      return [`${name} is not done by the person who did ${other}`, "have one person for them"];
    case "hours":
      return [`${name} is done between ${habit.hours?.map(clock).join(" and ")}`, "have it only at other hours"];
    case "weekend":
      return [`${name} is done at the weekend`, "have it only on weekdays"];
    case "rush":
    case "delay": {
      const [edge, usual, wait] = [limit, median, measured?.measure ?? 0].map((log) => lasting(waitOf(sign * log)));
      const when = measured ? `${sign < 0 ? "only " : ""}${wait}` : `${sign < 0 ? "less" : "more"} than ${edge}`;
      const isAtOnce = measured && waitOf(sign * measured.measure) < 1;
      return [
        isAtOnce ? `${name} comes at the same time as ${other}` : `${name} comes ${when} after ${other}`,
        `wait ${sign < 0 ? "more" : "less"} than ${edge}, typically ${usual}`,
      ];
    }
    case "high":
    case "low":
      return valueWords(plan, habit, measured);
    case "above":
    case "below":
      return ratioWords(plan, habit, measured);
  }
}

function subjectOf(plan: FeaturePlan, activity: number | undefined, column: number | undefined): string {
  const name = plan.activities[activity ?? ANY_STEP];
  const shown = columnName(plan, column);
  return name === undefined || name === shown ? shown : `${shown} at ${name}`;
}

function valueWords(plan: FeaturePlan, habit: Habit, measured?: Measured): [string, string] {
  const { limit, median = 0, unit = 1, peers } = habit;
  const sign = signOf(habit);
  const subject = subjectOf(plan, habit.activity, habit.column);
  const peerGroup = measured?.peerGroup ?? -1;
  const valueText = (measure: number): string => {
    const value = unit * Math.sinh(sign * measure + (peers?.levels[peerGroup] ?? 0));
    // The way back from the measure leaves rounding errors, which would show at 0 and in the last digits of a huge value.
    return amount(Math.abs(value) < 1e-9 * unit ? 0 : Number(value.toPrecision(12)));
  };
  const [beyond, within] = sign > 0 ? ["above", "below"] : ["below", "above"];
  const peerColumn = peers && columnName(plan, peers.column);
  if (!measured && peers) return [`${subject} is far ${beyond} what is usual for its ${peerColumn}`, "stay near that"];
  const group = peers && plan.attributes[peers.column].values?.[peerGroup];
  const usual = `typically ${valueText(median)}`;
  return [
    `${subject} is ${measured ? valueText(measured.measure) : `${beyond} ${valueText(limit)}`}`,
    group
      ? `stay ${within} the limit for their ${peerColumn}, which for ${group} is ${valueText(limit)} (${usual})`
      : peers
        ? `stay ${within} the limit for their ${peerColumn}, which here is ${valueText(limit)} (${usual})`
        : `stay ${within} ${valueText(limit)}, ${usual}`,
  ];
}

function ratioWords(plan: FeaturePlan, habit: Habit, measured?: Measured): [string, string] {
  const sign = signOf(habit);
  const [subject, base] = [
    subjectOf(plan, habit.activity, habit.column),
    subjectOf(plan, habit.other, habit.otherColumn),
  ];
  const factor = (measure: number): string => `${amount(Math.exp(sign * measure))} times`;
  const [beyond, within] = sign > 0 ? ["over", "under"] : ["under", "over"];
  return [
    `${subject} is ${measured ? factor(measured.measure) : `${beyond} ${factor(habit.limit)}`} the ${base}`,
    `stay ${within} ${factor(habit.limit)} that`,
  ];
}
