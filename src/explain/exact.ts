import { once } from "../core/once.ts";
import { squashed } from "../learners/linear/linear-model.ts";
import type { Forest } from "../learners/trees/forest.ts";
import type { Model } from "../model/model.ts";
import { normalMean, type Profile } from "../model/profile.ts";

/** A row's log-odds, split into those of a normal case and what each feature adds. */
export interface Attribution {
  readonly baseline: number;
  readonly contributions: Float64Array;
  /** The share of the local variation that LIME's linear model explains. Left out where the split is exact. */
  readonly fit?: number;
}

/** A leaf, and the range that each feature on its path must lie in. */
interface Leaf {
  readonly value: number;
  readonly ranges: readonly { feature: number; above: number; upTo: number }[];
}

export function isAdditive({ parts }: Model): boolean {
  return parts.every(({ predictor }) => predictor.kind !== "network");
}

/**
 * Prepares the Shapley values of a model of trees and linear parts, against features drawn independently from a
 * normal profile. They add up exactly to the row's log-odds.
 */
export function exactAttribution(model: Model): (profile: Profile) => (row: Float32Array) => Attribution {
  const { parts, link } = model;
  const features = model.profile.present.length;
  const weights = new Float64Array(features);
  const leaves: Leaf[] = [];
  let bias = link.intercept;
  for (const { weight, predictor } of parts) {
    if (predictor.kind === "network") continue;
    const scale = link.slope * weight;
    bias += scale * predictor.bias;
    if (predictor.kind === "trees") collectLeaves(predictor, scale, leaves);
    else for (let feature = 0; feature < features; feature++) weights[feature] += scale * predictor.weights[feature];
  }
  // Many leaves share a range, so a profile adds only one number for each distinct one.
  const distinct = new Map<string, Leaf["ranges"][number] & { place: number }>();
  const placeOf = (range: Leaf["ranges"][number]): number =>
    once(distinct, `${range.feature} ${range.above} ${range.upTo}`, () => ({ ...range, place: distinct.size })).place;
  const packed = Float64Array.from(
    leaves.flatMap(({ value, ranges }) => [
      value,
      ranges.length,
      ...ranges.flatMap((range) => [range.feature, range.above, range.upTo, placeOf(range)]),
    ]),
  );

  return (profile) => {
    const usual = weights.map((weight, feature) => weight * normalMean(profile, feature, squashed));
    const shares = Float64Array.from(distinct.values(), ({ feature, above, upTo }) =>
      normalMean(profile, feature, (value) => Number(value > above && value <= upTo)),
    );
    let baseline = usual.reduce((total, part) => total + part, bias);
    for (let at = 0; at < packed.length; ) {
      let expected = packed[at];
      const end = at + 2 + 4 * packed[at + 1];
      for (at += 2; at < end; at += 4) expected *= shares[packed[at + 3]];
      baseline += expected;
    }
    return (row) => {
      const contributions = new Float64Array(features);
      for (let at = 0; at < features; at++) contributions[at] = weights[at] * squashed(row[at]) - usual[at];
      shareOut(packed, shares, row, contributions);
      return { baseline, contributions };
    };
  };
}

function collectLeaves({ depth, feature, threshold, leaf }: Forest, scale: number, leaves: Leaf[]): void {
  const size = 1 << depth;
  const descend = (base: number, node: number, ranges: Leaf["ranges"]): void => {
    if (node >= size) {
      if (leaf[base + node - size]) leaves.push({ value: scale * leaf[base + node - size], ranges });
      return;
    }
    const [own, cut] = [feature[base + node], threshold[base + node]];
    if (cut === Infinity) {
      descend(base, 2 * node, ranges);
      return;
    }
    const before = ranges.find((range) => range.feature === own) ?? { above: -Infinity, upTo: Infinity };
    const narrowed = (above: number, upTo: number): Leaf["ranges"] => [
      ...ranges.filter((range) => range !== before),
      { feature: own, above, upTo },
    ];
    descend(base, 2 * node, narrowed(before.above, Math.min(before.upTo, cut)));
    descend(base, 2 * node + 1, narrowed(Math.max(before.above, cut), before.upTo));
  };
  for (let base = 0; base < leaf.length; base += size) descend(base, 1, []);
}

// With one half, the three Gauss-Legendre points on [0, 1]. They are exact for paths of up to 6 features.
const EARLY = 0.5 - Math.sqrt(0.15);
const LATE = 0.5 + Math.sqrt(0.15);
const changes = new Float64Array(6);

/**
 * A leaf is a product of one factor for each feature. The Shapley value of a product is the integral of its partial
 * derivative along the straight line from the normal shares to the row's own 0 or 1 (Owen 1972).
 * `leaves` holds each leaf's value and count of ranges, and then for each range its feature, its two ends and its
 * place in `shares`, the shares of normal cases that lie in the ranges.
 */
function shareOut(leaves: Float64Array, shares: Float64Array, row: Float32Array, contributions: Float64Array): void {
  for (let from = 2, end = 0; from <= leaves.length; from = end + 2) {
    end = from + 4 * leaves[from - 1];
    let early = (5 / 18) * leaves[from - 2];
    let middle = (8 / 18) * leaves[from - 2];
    let late = early;
    for (let at = from; at < end; at += 4) {
      const value = row[leaves[at] | 0];
      const normal = shares[leaves[at + 3] | 0];
      const change = (Number(value > leaves[at + 1]) & Number(value <= leaves[at + 2])) - normal;
      early *= normal + EARLY * change;
      middle *= normal + 0.5 * change;
      late *= normal + LATE * change;
      changes[(at - from) >> 2] = change;
    }
    for (let at = from; at < end && middle !== 0; at += 4) {
      const normal = shares[leaves[at + 3] | 0];
      const change = changes[(at - from) >> 2];
      contributions[leaves[at] | 0] +=
        change *
        (early / (normal + EARLY * change) + middle / (normal + 0.5 * change) + late / (normal + LATE * change));
    }
  }
}
