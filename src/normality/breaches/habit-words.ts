import { amount, counted, lasting, thousands } from "../../core/words.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { shownName } from "../../log/shown-name.ts";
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
  const name = columnName(plan, place);
  if (about === "category") return `${name} other than ${plan.attributes[place].values?.[value]}`;
  return `${name} ${is === "below" ? `of ${thousands(value)} or more` : `below ${thousands(value)}`}`;
}

/** The cases that a habit applies to, such as "18,400 cases with Pay Invoice". */
export function populationText(plan: FeaturePlan, habit: CountedHabit): string {
  const { kind, activity, other = 0, given = ANY_STEP, unless } = habit;
  const [name, otherName] = [plan.activities[activity], plan.activities[other]];
  const having =
    kind === "lacks"
      ? plan.activities[given]
      : kind === "samePerson" || kind === "otherPerson"
        ? "both steps"
        : kind === "rush" || kind === "delay"
          ? `${otherName} and then ${name}`
          : name;
  const traits = [having, unless && withoutCondition(plan, unless)].filter(Boolean).join(" and ");
  return `${counted(habit.cases, kind === "lacks" ? "finished case" : "case")}${traits && ` with ${traits}`}`;
}

/** Words a breach in one case or, without a measure, in all the cases that have it. */
export function habitWords(plan: FeaturePlan, habit: CountedHabit, measured?: Measured): BreachWords {
  const [what, kept] = breachAndHabit(plan, habit, measured);
  const share = shareText(habit.cases - habit.broken, habit.cases);
  return { what, expected: `${share} of ${populationText(plan, habit)} ${kept}` };
}

function breachAndHabit(plan: FeaturePlan, habit: Habit, measured?: Measured): [what: string, kept: string] {
  const { kind, limit, median = 0 } = habit;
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
      const times = limit === 1 ? "once" : `${limit} times`;
      return [`${name} occurs more than ${times}`, `have it ${limit === 1 ? "only" : "at most"} ${times}`];
    }
    case "samePerson":
      return [`One person does both ${other} and ${name}`, "have two people for them"];
    case "otherPerson":
      return [`${name} is not done by the person who did ${other}`, "have one person for them"];
    case "hours":
      return [`${name} is done between ${habit.hours?.map(clock).join(" and ")}`, "have it at other hours"];
    case "weekend":
      return [`${name} is done in a weekend`, "have it on a weekday"];
    case "rush":
    case "delay": {
      const [edge, usual, wait] = [limit, median, measured?.measure ?? 0].map((log) => lasting(waitOf(sign * log)));
      const when = measured ? `${sign < 0 ? "only " : ""}${wait}` : `${sign < 0 ? "less" : "more"} than ${edge}`;
      return [
        `${name} comes ${when} after ${other}`,
        `take ${sign < 0 ? "over" : "under"} ${edge}, typically ${usual}`,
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
  return name === undefined ? columnName(plan, column) : `${columnName(plan, column)} at ${name}`;
}

function valueWords(plan: FeaturePlan, habit: Habit, measured?: Measured): [string, string] {
  const { limit, median = 0, unit = 1, peers } = habit;
  const sign = signOf(habit);
  const subject = subjectOf(plan, habit.activity, habit.column);
  const peerGroup = measured?.peerGroup ?? -1;
  const valueText = (measure: number): string =>
    amount(unit * Math.sinh(sign * measure + (peers?.levels[peerGroup] ?? 0)));
  const [beyond, within] = sign > 0 ? ["above", "below"] : ["below", "above"];
  const peerColumn = peers && columnName(plan, peers.column);
  if (!measured && peers) return [`${subject} is far ${beyond} what is usual for its ${peerColumn}`, "stay near that"];
  const group = peers && plan.attributes[peers.column].values?.[peerGroup];
  const usual = `typically ${valueText(median)}`;
  return [
    `${subject} is ${measured ? valueText(measured.measure) : `${beyond} ${valueText(limit)}`}`,
    group
      ? `stay within the range of their ${peerColumn}, which for ${group} is ${within} ${valueText(limit)}, ${usual}`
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
    `stay ${within} ${factor(habit.limit)}`,
  ];
}
