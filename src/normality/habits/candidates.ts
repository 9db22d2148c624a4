import { flagKindsOf } from "../../context/flags.ts";
import { range, sum } from "../../core/arrays.ts";
import { wordsOf } from "../../core/words.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { ANY_STEP, END, type Habit, YES } from "./habit.ts";
import type { History } from "./history.ts";
import { offHours } from "./off-hours.ts";
import { MOST_REPEATS, type StepCounts } from "./step-counts.ts";

/** Fewer cases show no habit. */
export const LEAST_CASES = 30;
/** A habit is broken in at most this share of its cases. A candidate may be broken more often, if most have an excuse. */
export const MOST_BROKEN = { habit: 0.05, candidate: 0.3 };
/** For each activity, only so many pairs of one kind are tried. */
const MOST_PAIRS = 6;

/** The habits that the counts suggest. Those about waits and values have no limit yet. */
export function candidateHabits(counts: StepCounts, history: History): Habit[] {
  const everyActivity = [...history.plan.activities.keys()].filter(
    (activity) => counts.repeats[activity * MOST_REPEATS] >= LEAST_CASES,
  );
  const paired = everyActivity.filter((activity) => activity < counts.paired);
  return [
    ...everyActivity.flatMap((activity) => [...repetitions(counts, activity), ...offTimes(counts, activity)]),
    ...paired.flatMap((activity) => [
      ...orders(counts, activity, paired),
      ...endings(counts, activity, paired),
      ...duties(counts, activity, paired),
      ...changesBeforePaying(counts, activity, history.plan),
      ...waits(counts, activity, paired),
    ]),
    ...values(counts, history, everyActivity),
    ...flagKindsOf(history.plan.context).map((kind): Habit => ({ kind, activity: ANY_STEP, limit: YES })),
  ];
}

const mostlyKept = (broken: number, cases: number, share = MOST_BROKEN.candidate): boolean =>
  cases >= LEAST_CASES && broken <= share * cases;

const best = (activities: readonly number[], merit: (activity: number) => number, most = MOST_PAIRS): number[] =>
  activities.toSorted((a, b) => merit(b) - merit(a)).slice(0, most);

function repetitions({ repeats }: StepCounts, activity: number): Habit[] {
  const moreThan = repeats.subarray(activity * MOST_REPEATS, (activity + 1) * MOST_REPEATS);
  // Work that loops thins out evenly. A habit is where it stops short, or else where next to no case goes on.
  const limits = [
    moreThan.findIndex((cases, times) =>
      mostlyKept(cases, moreThan[times - 1], times > 1 ? MOST_BROKEN.habit : undefined),
    ),
    moreThan.findIndex((cases) => cases <= 0.0005 * moreThan[0]),
  ];
  return [...new Set(limits)].filter((limit) => limit > 0).map((limit) => ({ kind: "repeat", activity, limit }));
}

function offTimes({ hours, dated, weekends }: StepCounts, activity: number): Habit[] {
  const habits: Habit[] = [];
  if (mostlyKept(weekends[activity], dated[activity], MOST_BROKEN.habit))
    habits.push({ kind: "weekend", activity, limit: YES });
  const byHour = hours.subarray(24 * activity, 24 * (activity + 1));
  const off = sum(byHour) >= LEAST_CASES ? offHours(byHour) : [];
  return [...habits, ...off.map((hours): Habit => ({ kind: "hours", activity, ...hours, limit: YES }))];
}

function orders({ paired, begun, before, direct }: StepCounts, activity: number, others: readonly number[]): Habit[] {
  const without = (a: number, b: number): number => 1 - before[a * paired + b] / begun[b];
  const earlier = others.filter((a) => mostlyKept(begun[activity] - before[a * paired + activity], begun[activity]));
  // A step that is missing here is missing at every later step too. It is tested at the nearest that nearly all cases have.
  const isImplied = (a: number): boolean =>
    earlier.some(
      (between) =>
        between !== a && without(between, activity) <= 0.01 && without(a, between) <= without(a, activity) + 0.002,
    );
  const later = others.filter((b) => {
    const [wrong, right] = [before[b * paired + activity], before[activity * paired + b]];
    return right >= 0.1 * begun[activity] && mostlyKept(wrong, wrong + right, MOST_BROKEN.habit);
  });
  const needed = earlier.filter((a) => !isImplied(a));
  return [
    ...best(needed, (a) => direct[a * paired + activity] / begun[activity] - 10 * without(a, activity)).map(
      (other): Habit => ({ kind: "missing", activity, other, limit: YES }),
    ),
    ...best(later, (b) => direct[activity * paired + b] + before[activity * paired + b] / 10).map(
      (other): Habit => ({ kind: "after", activity, other, limit: YES }),
    ),
  ];
}

/** The cases that are expected to have `other` by their end: all, or those with an activity that leads to it. */
function endings({ paired, together, wholeCases, before }: StepCounts, other: number, all: readonly number[]): Habit[] {
  const casesWith = (a: number, b = a): number => together[a * paired + b];
  const strength = (cases: number, kept: number): number => (cases + 1) / (cases - kept + 1);
  const leading = all.filter(
    (a) =>
      before[a * paired + other] > before[other * paired + a] &&
      mostlyKept(casesWith(a) - casesWith(a, other), casesWith(a)) &&
      strength(casesWith(a), casesWith(a, other)) > 2 * strength(wholeCases, casesWith(other)),
  );
  return [
    ...(mostlyKept(wholeCases - casesWith(other), wholeCases) ? [ANY_STEP] : []),
    ...best(leading, (a) => strength(casesWith(a), casesWith(a, other)), 2),
  ].map((given) => ({ kind: "lacks", activity: END, given, other, limit: YES }));
}

function duties({ paired, staffed, samePerson }: StepCounts, activity: number, others: readonly number[]): Habit[] {
  const [cases, same] = [staffed, samePerson].map((counts) => (a: number) => counts[a * paired + activity]);
  const apart = others.filter((a) => mostlyKept(same(a), cases(a)));
  const joined = others.filter((a) => mostlyKept(cases(a) - same(a), cases(a), MOST_BROKEN.habit));
  return [
    // Pairs that someone has joined before can be joined at all.
    ...best(apart, (a) => cases(a) * (same(a) ? 100 : 1), 2 * MOST_PAIRS).map(
      (other): Habit => ({ kind: "samePerson", activity, other, limit: YES }),
    ),
    ...best(joined, cases, 2).map((other): Habit => ({ kind: "otherPerson", activity, other, limit: YES })),
  ];
}

const CHANGES = /^(change|edit|modif|updat|amend|adjust|alter)/;
const PAYS = /^(pay|releas|disburs|refund|transfer)/;

/**
 * Whoever changes something should not be the next to pay on it. One team may do both steps, so that counts show no
 * habit of two people. Auditors test it all the same, and only the names of the steps tell where.
 */
function changesBeforePaying(
  { paired, direct }: StepCounts,
  activity: number,
  { activities, resource }: FeaturePlan,
): Habit[] {
  const isNamed = (place: number, pattern: RegExp): boolean =>
    wordsOf(activities[place]).some((word) => pattern.test(word));
  if (resource === undefined || !isNamed(activity, PAYS) || isNamed(activity, CHANGES)) return [];
  return [...range(paired)]
    .filter((other) => direct[other * paired + activity] && isNamed(other, CHANGES))
    .map((other) => ({ kind: "unchecked", activity, other, limit: YES }));
}

function waits({ paired, direct, dated }: StepCounts, activity: number, others: readonly number[]): Habit[] {
  const steps = (a: number): number => direct[a * paired + activity];
  const usual = others.filter((a) => dated[activity] && steps(a) >= LEAST_CASES);
  return best(usual, steps, 2 * MOST_PAIRS).map((other) => ({ kind: "delay", activity, other, limit: Infinity }));
}

function values(counts: StepCounts, { plan, compared }: History, activities: readonly number[]): Habit[] {
  const { attributes } = plan;
  const bringing = (column: number): number[] =>
    attributes[column].level === "case"
      ? [ANY_STEP]
      : activities.filter((activity) => counts.values[activity * attributes.length + column] >= LEAST_CASES);
  const ratios = (activity: number, column: number): Habit[] => {
    const precedes = (a: number): number =>
      a >= 0 && Math.max(a, activity) < counts.paired ? counts.before[a * counts.paired + activity] : 0;
    const earlier = best(bringing(column).filter(precedes), precedes, 3);
    return [
      ...earlier.map((other) => ({ other, otherColumn: column })),
      ...compared.filter((base) => base !== column).map((otherColumn) => ({ other: ANY_STEP, otherColumn })),
    ].map((base) => ({ kind: "above", activity, column, ...base, limit: Infinity }));
  };
  return [...range(attributes.length)]
    .filter((column) => !attributes[column].values)
    .flatMap((column) =>
      bringing(column).flatMap((activity): Habit[] => [
        { kind: "high", activity, column, limit: Infinity },
        ...(compared.includes(column) ? ratios(activity, column) : []),
      ]),
    );
}
