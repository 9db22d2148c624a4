import { sum } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { Encoder } from "../../features/encoder.ts";
import type { Family } from "../../features/registry.ts";
import { normalMean, QUANTILES } from "../../normality/profiles/profile.ts";
import type { Model } from "../model.ts";
import type { Baseline, ColumnBaseline } from "./baseline.ts";

const rebuilt = new WeakMap<Model, Baseline>();

/** A model's baseline or, for a model from before there were any, what its plan and its profile tell. */
export function baselineFor(model: Model): Baseline {
  return model.baseline ?? once(rebuilt, model, () => fromProfile(model));
}

/** A profile does not say what was recent or steady, so such a baseline leads to notices and never to a refusal. */
function fromProfile({ plan, profile, expected }: Model): Baseline {
  const { features } = new Encoder(plan);
  const groups = new Map<string, number[]>();
  for (const [feature, { family, attribute = "" }] of features.entries())
    once(groups, `${family} ${attribute}`, () => []).push(feature);
  const featuresOf = (family: Family, attribute = ""): number[] | undefined => groups.get(`${family} ${attribute}`);
  const mean = (feature: number): number => normalMean(profile, feature, (value) => value);

  const placeOf = new Map(plan.activities.map((activity, place) => [activity, place]));
  const pairs = (featuresOf("pairs") ?? []).flatMap((feature) => {
    const [from, to] = (features[feature].involves ?? []).map((activity) => placeOf.get(activity) ?? 0);
    return to === undefined ? [] : [[from, to, mean(feature)] as const];
  });
  // What follows no other activity starts a case.
  const starting = (featuresOf("activities") ?? []).slice(0, pairs.length && plan.activities.length).map(mean);
  for (const [, to, count] of pairs) starting[to] -= count;
  const steps = [...pairs, ...starting.map((count, to) => [-1, to, count] as const)];

  const columns = plan.attributes.map(({ name, values }): ColumnBaseline => {
    // In each of these families, the first feature is the number itself, or stands for a rare or new value.
    const group = featuresOf("case", name) ?? featuresOf("aggregation", name) ?? featuresOf("last", name) ?? [];
    const [first] = group;
    if (values) return { steady: false, known: 1 - mean(first) / sum(group.map(mean)) || 0, quantiles: [], reach: 0 };
    const sizes = profile.quantiles.slice(first * QUANTILES, (first + 1) * QUANTILES).map(Math.abs);
    return { steady: false, known: 0, quantiles: sizes.every(Boolean) ? [...sizes.sort()] : [], reach: Infinity };
  });
  return {
    activities: [...new Set([...plan.activities, ...(expected?.activities ?? [])])],
    steps: steps.filter(([from, to, count]) => from !== to && count > 0),
    recent: [],
    columns,
  };
}
