import type { Feature } from "../features/feature.ts";
import type { FeaturePlan } from "../features/plan.ts";

// A model reads a missing number as 0, and has another feature that tells the two apart.

/** The plan with the families that show what is missing. They come after its own, whose features keep their places. */
export function showingMissing(plan: FeaturePlan): FeaturePlan {
  const { families } = plan;
  const needed = [
    ...(families.includes("aggregation") ? ["last"] : []),
    ...(families.includes("length") ? ["time"] : []),
  ];
  return { ...plan, families: [...new Set([...families, ...needed])] };
}

/** The features that can be missing, each with the place of the feature that is 0 exactly then. */
export function missingSigns(features: readonly Feature[]): { feature: number; sign: number }[] {
  const given = [...features.keys()].filter((at) => features[at].measure === "given");
  const times = features.findIndex(({ family, measure }) => family === "time" && measure === "moments");
  const signOf = ({ family, measure, attribute, form, scope }: Feature, at: number): number => {
    if (form !== "amount" || measure === "events") return -1;
    if (family === "time" || family === "length") return at === times ? -1 : times;
    const isSameColumn = (other: Feature): boolean =>
      other.attribute === attribute && (other.scope === "case") === (scope === "case");
    return attribute === undefined ? -1 : (given.find((flag) => isSameColumn(features[flag])) ?? -1);
  };
  return features.map((feature, at) => ({ feature: at, sign: signOf(feature, at) })).filter(({ sign }) => sign >= 0);
}
