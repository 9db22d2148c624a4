import { sum } from "../../core/arrays.ts";
import { amount, listed, percent, quoted } from "../../core/words.ts";
import type { Model } from "../model.ts";
import { type Baseline, type ColumnBaseline, LEAST_VALUES, quantilesOf } from "./baseline.ts";
import { Census } from "./census.ts";
import { baselineFor } from "./older-baseline.ts";
import { findRenamings } from "./renamings.ts";

/** One way in which data differ from the training log. */
export type Change = {
  /** The column or, for a renaming, the activity's name in the training log. */
  readonly subject: string;
  /** A sentence without its full stop. */
  readonly text: string;
  /** Whether it is too complete, and too unlike the training log's own course, to have come with time. */
  readonly abrupt: boolean;
} & (
  | { readonly kind: "renamed"; readonly now: string }
  | { readonly kind: "rescaled"; readonly factor: number }
  | { readonly kind: "new values" | "new activities" }
);

const LEAST_CASES = 10;
/** New activities are worth a word from so many for each case. */
const NEW_ACTIVITIES = 0.02;
/** A category of which the model knows less than this share is a kind of id, whose values are always new. */
const LEAST_KNOWN = 0.25;
/** With this share of activities that are new and replace none, the process itself has moved on, and new names are part of that. */
const REDESIGN = 0.05;
/** Up to this share of known values, a column counts as wholly new. */
const STRAY = 0.02;
/** How far a number's middle must have moved, and how far each of its quantiles. */
const SCALE = { told: { middle: 5, each: 2.5 }, abrupt: { middle: 30, each: 10 } };

/** An empty census that can be compared with the model's training log. */
export function censusFor(model: Model): Census {
  return new Census(
    model.plan,
    baselineFor(model).columns.map(({ reach }) => reach),
  );
}

/** How the events of a log or of a stream differ from those that the model was trained on. */
export function findChanges(model: Model, census: Census): Change[] {
  const baseline = baselineFor(model);
  const columns = model.plan.attributes.flatMap(({ name }, place) => {
    const [column, counts] = [baseline.columns[place], census.categories[place]];
    if (census.cases < LEAST_CASES) return [];
    return (counts ? newValues(name, column, counts) : newScale(name, column, census.sizes[place])) ?? [];
  });
  return [...activityChanges(model.layout.activityColumn, baseline, census), ...columns];
}

function activityChanges(column: string, baseline: Baseline, census: Census): Change[] {
  const known = new Set(baseline.activities);
  const counts = Array.from(census.steps, ([name, before]) => ({
    name,
    count: sum(Array.from(before.values(), ({ count }) => count)),
  }));
  const fresh = counts.filter(({ name }) => !known.has(name)).sort((a, b) => b.count - a.count);
  const totalOf = (some: typeof counts): number => sum(some.map(({ count }) => count));
  const shareOf = (some: typeof counts): number => totalOf(some) / totalOf(counts);
  // With no activity left to go by, neighbours cannot tell which became which.
  const isWhollyNew = shareOf(fresh) >= 1 - STRAY;
  const renamings = isWhollyNew ? [] : findRenamings(baseline, census);
  const others = fresh.filter(({ name }) => !renamings.some(({ now }) => now === name));
  const isRedesign = shareOf(others) > REDESIGN;
  const changes = renamings.map(({ before, now, abrupt }): Change => {
    const text = `the activity ${quoted(before)} seems to be called ${quoted(now)} now, which is new in ${quoted(column)} and has its frequency and its neighbours`;
    return { kind: "renamed", subject: before, now, text, abrupt: abrupt && !isRedesign };
  });
  if (totalOf(others) <= NEW_ACTIVITIES * census.cases) return changes;
  const names = listed(others.map(({ name }) => name));
  const text = `${percent(shareOf(others))} of the activities in ${quoted(column)} are new to the model: ${names}`;
  const abrupt = isWhollyNew && baseline.recent.length > 0;
  return [...changes, { kind: "new activities", subject: column, text, abrupt }];
}

function newValues(subject: string, { known, steady }: ColumnBaseline, counts: Int32Array): Change | undefined {
  const given = sum(counts);
  const knownNow = 1 - counts[0] / given;
  if (given < LEAST_VALUES || known < LEAST_KNOWN || knownNow >= known / 2) return undefined;
  const text = `${percent(1 - knownNow)} of the values of ${quoted(subject)} are new to the model, against ${percent(1 - known)} in training`;
  return { kind: "new values", subject, text, abrupt: steady && knownNow <= STRAY };
}

/** A new unit moves small and large values alike, which another mix of cases does not. */
function newScale(subject: string, column: ColumnBaseline, sizes: readonly number[]): Change | undefined {
  const quantiles = quantilesOf(sizes);
  if (!quantiles.length || !column.quantiles.length) return undefined;
  const shifts = quantiles.map((size, at) => Math.log10(size / column.quantiles[at]));
  const shift = sum(shifts) / shifts.length;
  const reaches = ({ middle, each }: typeof SCALE.told): boolean =>
    Math.abs(shift) >= Math.log10(middle) && shifts.every((one) => Math.sign(shift) * one >= Math.log10(each));
  if (!reaches(SCALE.told)) return undefined;
  // Units mostly differ by a power of ten.
  const factor = 10 ** (Math.abs(shift - Math.round(shift)) < 0.17 ? Math.round(shift) : shift);
  const size = `${amount(Number(Math.max(factor, 1 / factor).toPrecision(2)))} times ${shift > 0 ? "larger" : "smaller"}`;
  const text = `the numbers in ${quoted(subject)} are about ${size} than in training, as if in another unit`;
  return { kind: "rescaled", subject, factor, text, abrupt: column.steady && reaches(SCALE.abrupt) };
}
