import { isFlagKind } from "../../context/flags.ts";
import { LEAST_CASES, MOST_BROKEN } from "./candidates.ts";
import type { Condition, Habit } from "./habit.ts";
import { HabitTests } from "./habit-tests.ts";
import type { History } from "./history.ts";
import { type SampledCase, walk } from "./sampled-cases.ts";

/** One thing that is known at an event, cut into levels. */
interface Circumstance extends Pick<Condition, "about" | "place"> {
  /** Where its levels start among those of all. The first is for a value that is not known. */
  readonly first: number;
  readonly levels: number;
}

const MOST = { activities: 40, columns: 16, categoryValues: 30 };
const THINNING = { from: 1000, every: 7 };
/** The limits in a company's rules are round numbers. */
const ROUND_LIMITS = Array.from({ length: 9 }, (_, power) =>
  [1, 1.5, 2, 2.5, 3, 5, 7.5].map((lead) => lead * 10 ** power),
).flat();
/**
 * An excuse must cover so many breaches that it is a practice and no scheme, hold for no more than a part of the
 * cases, and leave only this share of the breaches.
 */
const EXCUSE = { breaches: 40, brokenShare: 0.07, times: 8, mostCases: 0.6, left: 1 / 3 };

/**
 * Keeps the candidates that are habits. A breach that is common in one circumstance is the practice there, such as paying
 * before delivery under prepayment terms. The habit then applies everywhere else.
 */
export function withExcuses(candidates: readonly Habit[], cases: readonly SampledCase[], history: History): Habit[] {
  const plain = new HabitTests(candidates, history);
  const breaches = new Int32Array(candidates.length);
  plain.hear = (at) => breaches[at]++;
  walk(cases, history, plain);
  const tests = plain.applied("times");
  const doubtful = candidates.filter((_, at) => breaches[at] >= EXCUSE.breaches);
  const circumstances = circumstancesOf(history);
  const tallies = countTests(doubtful, cases, history, circumstances);
  const party = history.plan.attributes.findIndex(({ name }) => name === history.plan.context?.party);
  const excuses = new Map(doubtful.map((habit, at) => [habit, bestExcuse(habit, tallies[at], circumstances, party)]));
  return candidates.flatMap((habit, at) => {
    const unless = excuses.get(habit);
    return unless ? [{ ...habit, unless }] : breaches[at] <= MOST_BROKEN.habit * tests[at] ? [habit] : [];
  });
}

function circumstancesOf({ plan: { activities, attributes, resource } }: History): Circumstance[] {
  const ofActivities = activities
    .slice(0, MOST.activities)
    .map((_, place) => ({ about: "activity", place, levels: 4 }) as const);
  // That one person often breaks a habit is a finding, and no excuse.
  const ofColumns = attributes.flatMap(({ name, values }, place): Omit<Circumstance, "first">[] => {
    if (!values) return [{ about: "number", place, levels: ROUND_LIMITS.length + 2 }];
    return name === resource || values.length > MOST.categoryValues
      ? []
      : [{ about: "category", place, levels: values.length + 1 }];
  });
  let first = 1;
  return [...ofColumns.slice(0, MOST.columns), ...ofActivities].map(({ about, place, levels }) => {
    first += levels;
    return { about, place, levels, first: first - levels };
  });
}

function levelOf({ about, place }: Circumstance, history: History): number {
  if (about === "activity") return 1 + Math.min(2, history.times(place));
  const value = history.latest(place);
  if (Number.isNaN(value)) return 0;
  if (about === "category") return value + 1;
  let reached = 0;
  while (value >= ROUND_LIMITS[reached]) reached++;
  return 1 + reached;
}

/** For each habit, its tests and its breaches side by side: first in all, and then at each level. */
function countTests(
  habits: readonly Habit[],
  cases: readonly SampledCase[],
  history: History,
  circumstances: readonly Circumstance[],
): Int32Array[] {
  const size = circumstances.reduce((total, { levels }) => total + levels, 1);
  const tallies = habits.map(() => new Int32Array(2 * size));
  const [limits, passed] = [Float64Array.from(habits, ({ limit }) => limit), new Int32Array(habits.length)];
  const tests = new HabitTests(habits, history, "all");
  tests.hear = (at, measure) => {
    const tally = tallies[at];
    const isBroken = measure > limits[at] ? 1 : 0;
    // Tests that pass are many, so past the first ones a few stand for the rest.
    const weight = isBroken || tally[0] < THINNING.from ? 1 : ++passed[at] % THINNING.every ? 0 : THINNING.every;
    tally[0] += weight;
    tally[1] += isBroken;
    for (let which = 0; weight && which < circumstances.length; which++) {
      const place = 2 * (circumstances[which].first + levelOf(circumstances[which], history));
      tally[place] += weight;
      tally[place + 1] += isBroken;
    }
  };
  if (habits.length) walk(cases, history, tests);
  return tallies;
}

function bestExcuse(
  habit: Habit,
  tally: Int32Array,
  circumstances: readonly Circumstance[],
  party: number,
): Condition | undefined {
  const [tests, breaches] = tally;
  let [chosen, toBeat]: [Condition | undefined, number] = [undefined, -Infinity];
  const consider = (condition: Condition, excused: number, excusedBreaches: number): void => {
    const [left, breachesLeft] = [tests - excused, breaches - excusedBreaches];
    const isPractice =
      excusedBreaches >=
      Math.max(EXCUSE.breaches, EXCUSE.brokenShare * excused, (EXCUSE.times * excused * breachesLeft) / left);
    const leavesHabit =
      left >= LEAST_CASES && breachesLeft <= Math.min(MOST_BROKEN.habit * left, EXCUSE.left * breaches);
    if (!isPractice || !leavesHabit || excused > EXCUSE.mostCases * tests) return;
    const fit = logLikelihood(excused, excusedBreaches) + logLikelihood(left, breachesLeft);
    if (fit > toBeat) [chosen, toBeat] = [condition, fit];
  };
  for (const { about, place, first, levels } of circumstances) {
    // What a habit is about cannot also excuse it.
    const ownPlaces = about === "activity" ? [habit.activity, habit.other] : [habit.column, habit.otherColumn];
    if (ownPlaces.includes(place)) continue;
    // Repeats are excused by a kind of business, such as rent, and never by their size or their party.
    if (isFlagKind(habit.kind) && (about !== "category" || place === party)) continue;
    const [known, knownBreaches] = [tests - tally[2 * first], breaches - tally[2 * first + 1]];
    for (let [level, below, breachesBelow] = [1, 0, 0]; level < levels; level++) {
      const here = tally[2 * (first + level)];
      const breachesHere = tally[2 * (first + level) + 1];
      if (about === "category") consider({ about, place, is: "equal", value: level - 1 }, here, breachesHere);
      else if (level > 1 && here) {
        const value = about === "activity" ? level - 1 : ROUND_LIMITS[level - 2];
        // A step that has not occurred is no excuse: it may be what the same cases skipped.
        if (about === "number") consider({ about, place, is: "below", value }, below, breachesBelow);
        consider({ about, place, is: "from", value }, known - below, knownBreaches - breachesBelow);
      }
      below += here;
      breachesBelow += breachesHere;
    }
  }
  return chosen;
}

function logLikelihood(tests: number, breaches: number): number {
  const part = (count: number): number => (count ? count * Math.log(count / tests) : 0);
  return part(breaches) + part(tests - breaches);
}
