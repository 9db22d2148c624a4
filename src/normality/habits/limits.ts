import { valueAtRank } from "../../core/arrays.ts";
import { LEAST_CASES, MOST_BROKEN } from "./candidates.ts";
import { DOWNWARD, type Habit } from "./habit.ts";
import { HabitTests } from "./habit-tests.ts";
import type { History } from "./history.ts";
import { type SampledCase, walk } from "./sampled-cases.ts";

/** Measures are logarithms, so this is a difference of about 3%. Anything closer counts as the same. */
const LEAST_SPREAD = 0.03;
/** Without a gap, the limit lies where a tail that thins evenly has this share left. */
const FAR_OUT = 0.0005;
/** A peer group or a ratio must cut the spread of a value to this share, or it only repeats what the value says. */
const TELLING = 0.85;
const MOST_PEER_COLUMNS = 8;
const MOST_MEASURES = 20_000;

/** Gives each candidate about waits or values a limit, and a twin for the other direction. */
export function withLimits(candidates: readonly Habit[], cases: readonly SampledCase[], history: History): Habit[] {
  const open = candidates.filter(({ limit }) => limit === Infinity);
  const { attributes } = history.plan;
  const peerColumns = [...attributes.keys()]
    .filter((column) => attributes[column].values && attributes[column].level === "case")
    .slice(0, MOST_PEER_COLUMNS);
  const measured = open.map(() => ({ measures: [] as number[], groups: peerColumns.map((): number[] => []) }));
  const tests = new HabitTests(open, history, "all");
  tests.hear = (at, measure) => {
    const { measures, groups } = measured[at];
    if (measures.length === MOST_MEASURES) return;
    measures.push(measure);
    if (open[at].kind !== "high") return;
    for (let place = 0; place < groups.length; place++) groups[place].push(history.latest(peerColumns[place]));
  };
  walk(cases, history, tests);

  const valueSpreads = new Map<string, number>();
  const limited = open.flatMap((candidate, at): Habit[] => {
    const { measures, groups } = measured[at];
    if (measures.length < LEAST_CASES) return [];
    const { kind, activity, column } = candidate;
    const [habit, scaled] =
      kind === "high" ? amongPeers(candidate, measures, groups, peerColumns) : [candidate, new Float64Array(measures)];
    const spread = spreadOf(scaled);
    if (kind === "high") valueSpreads.set(`${activity} ${column}`, spread);
    if (kind === "above" && spread >= TELLING * (valueSpreads.get(`${activity} ${column}`) ?? 0)) return [];
    scaled.sort();
    return [
      { ...habit, ...limitOf(scaled) },
      { ...habit, kind: DOWNWARD[kind] ?? kind, ...limitOf(scaled.map((measure) => -measure).reverse()) },
    ];
  });
  return [...candidates.filter(({ limit }) => limit !== Infinity), ...limited];
}

const rankAt = ({ length }: Float64Array, share: number): number => Math.floor(share * (length - 1));
/** These two move the values. */
const quantile = (values: Float64Array, share: number): number => valueAtRank(values, rankAt(values, share));
const spreadOf = (values: Float64Array): number => quantile(values, 0.85) - quantile(values, 0.15);

/** Chooses a value's unit and the column that best tells its usual level, and measures it again by them. */
function amongPeers(
  candidate: Habit,
  measures: readonly number[],
  groups: readonly (readonly number[])[],
  columns: readonly number[],
): [Habit, Float64Array] {
  const values = new Float64Array(measures).map(Math.sinh);
  const unit = Number((quantile(values.map(Math.abs).filter(Boolean), 0.5) / 1000 || 1).toPrecision(2));
  const scaled = values.map((value) => Math.asinh(value / unit));
  const median = quantile(scaled.slice(), 0.5);
  let chosen: [Habit, Float64Array] = [{ ...candidate, unit }, scaled];
  let toBeat = TELLING * spreadOf(scaled.slice());
  for (const [place, groupOf] of groups.entries()) {
    const levels = levelsOf(scaled, groupOf, median);
    const rest = scaled.map((measure, at) => measure - (groupOf[at] >= 0 ? levels[groupOf[at]] : 0));
    const spread = spreadOf(rest.slice());
    if (spread >= toBeat) continue;
    chosen = [{ ...candidate, unit, peers: { column: columns[place], levels } }, rest];
    toBeat = 0.97 * spread;
  }
  return chosen;
}

/** How far each group's median lies above that of all. */
function levelsOf(measures: Float64Array, groupOf: readonly number[], median: number): number[] {
  const members: number[][] = [];
  for (let at = 0; at < groupOf.length; at++) {
    const group = groupOf[at];
    while (members.length <= group) members.push([]);
    if (group >= 0) members[group].push(measures[at]);
  }
  // A small group could be all one scheme, and would then make it look normal.
  return members.map((member) =>
    member.length < LEAST_CASES ? 0 : Math.fround(quantile(new Float64Array(member), 0.5) - median),
  );
}

/** The limit lies in a clear gap that parts a few high measures from the rest or, without one, far out in the tail. */
export function limitOf(sorted: Float64Array): Pick<Habit, "limit" | "median" | "tail" | "apart"> {
  const [median, high, higher] = [0.5, 0.9, 0.97].map((share) => sorted[rankAt(sorted, share)]);
  const body = high - median + LEAST_SPREAD;
  const tail = Math.max(body / 3, Math.min(body, (higher - high) / Math.log(0.1 / 0.03)));
  const last = sorted.length - 1;
  let [cut, merit] = [0, 0];
  for (let above = 2; above <= 1.2 * MOST_BROKEN.habit * sorted.length; above++) {
    // A few strays within the gap do not close it.
    const gap = sorted[last - above + 1] - sorted[last - above - (above >> 3)];
    // In an even tail, the gap below the nth highest measure is about `tail / n`.
    if (gap > Math.max(0.6 * body, (6 * tail) / above) && above * gap > merit) [cut, merit] = [above, above * gap];
  }
  if (!cut) return { limit: high + tail * Math.log(0.1 / FAR_OUT), median, tail };
  let widest = last - cut;
  for (let at = widest - (cut >> 3); at < last - cut; at++)
    if (sorted[at + 1] - sorted[at] > sorted[widest + 1] - sorted[widest]) widest = at;
  return { limit: (sorted[widest] + sorted[widest + 1]) / 2, median, tail, apart: true };
}
