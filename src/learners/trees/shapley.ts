import { once } from "../../core/once.ts";
import type { Attributor, NormalMean } from "../algorithm.ts";
import type { Forest } from "./forest.ts";

/** A leaf, and the range that each feature on its path must lie in. */
interface Leaf {
  readonly value: number;
  readonly ranges: readonly { feature: number; above: number; upTo: number }[];
}

/** Prepares a forest's Shapley values, against features drawn independently from normal cases. They add up exactly. */
export function shapleyValues(forest: Forest, scale: number): (normalMean: NormalMean) => Attributor {
  const leaves: Leaf[] = [];
  collectLeaves(forest, scale, leaves);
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

  return (normalMean) => {
    const shares = Float64Array.from(distinct.values(), ({ feature, above, upTo }) =>
      normalMean(feature, (value) => Number(value > above && value <= upTo)),
    );
    let baseline = scale * forest.bias;
    for (let at = 0; at < packed.length; ) {
      let expected = packed[at];
      const end = at + 2 + 4 * packed[at + 1];
      for (at += 2; at < end; at += 4) expected *= shares[packed[at + 3]];
      baseline += expected;
    }
    return { baseline, addTo: (contributions, row) => shareOut(packed, shares, row, contributions) };
  };
}

function collectLeaves({ depth, feature, threshold, leaf }: Forest, scale: number, leaves: Leaf[]): void {
  const size = 1 << depth;
  const descend = (base: number, node: number, ranges: Leaf["ranges"]): void => {
    if (node >= size) {
      if (leaf[base + node - size]) leaves.push({ value: scale * leaf[base + node - size], ranges });
      return;
    }
    const [splitFeature, cut] = [feature[base + node], threshold[base + node]];
    if (cut === Infinity) {
      descend(base, 2 * node, ranges);
      return;
    }
    const before = ranges.find((range) => range.feature === splitFeature) ?? { above: -Infinity, upTo: Infinity };
    const narrowed = (above: number, upTo: number): Leaf["ranges"] => [
      ...ranges.filter((range) => range !== before),
      { feature: splitFeature, above, upTo },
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
