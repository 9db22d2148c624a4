import { once } from "../../core/once.ts";
import type { Attributor, NormalMean } from "../algorithm.ts";
import type { Forest } from "./forest.ts";

/** The range that a feature must lie in on the way to a leaf. Many leaves share one, which `place` numbers. */
interface Range {
  readonly feature: number;
  readonly above: number;
  readonly upTo: number;
  readonly place: number;
}

interface Leaves {
  readonly ranges: readonly Range[];
  readonly values: Float64Array;
  /** The places of the ranges of leaf `l` are `paths[starts[l]]` up to `paths[starts[l + 1]]`. */
  readonly starts: Int32Array;
  readonly paths: Int32Array;
  /** The feature of each entry of `paths`. */
  readonly features: Int32Array;
}

/** Prepares a forest's Shapley values, against features drawn independently from normal cases. They add up exactly. */
export function shapleyValues(forest: Forest, scale: number): (normalMean: NormalMean) => Attributor {
  const leaves = leavesOf(forest, scale);
  const { ranges, values, starts, paths } = leaves;
  const inside = new Uint8Array(ranges.length);
  return (normalMean) => {
    const shares = Float64Array.from(ranges, ({ feature, above, upTo }) =>
      normalMean(feature, (value) => Number(value > above && value <= upTo)),
    );
    let baseline = scale * forest.bias;
    for (let leaf = 0; leaf < values.length; leaf++) {
      let expected = values[leaf];
      for (let at = starts[leaf]; at < starts[leaf + 1]; at++) expected *= shares[paths[at]];
      baseline += expected;
    }
    const addTo = (contributions: Float64Array, row: Float32Array): void => {
      for (let place = 0; place < ranges.length; place++) {
        const { feature, above, upTo } = ranges[place];
        inside[place] = Number(row[feature] > above) & Number(row[feature] <= upTo);
      }
      for (let leaf = 0; leaf < values.length; leaf++) shareOut(leaves, leaf, shares, inside, contributions);
    };
    return { baseline, addTo };
  };
}

function leavesOf({ depth, feature, threshold, leaf }: Forest, scale: number): Leaves {
  const size = 1 << depth;
  const ranges: Range[] = [];
  const byFeature = new Map<number, Range[]>();
  const rangeOf = (tested: number, above: number, upTo: number): Range => {
    const known = once(byFeature, tested, (): Range[] => []);
    const found = known.find((range) => range.above === above && range.upTo === upTo);
    if (found) return found;
    ranges.push({ feature: tested, above, upTo, place: ranges.length });
    return known[known.push(ranges[ranges.length - 1]) - 1];
  };
  const [values, starts, paths]: number[][] = [[], [0], []];
  const descend = (base: number, node: number, path: readonly Range[]): void => {
    if (node >= size) {
      if (!leaf[base + node - size]) return;
      values.push(scale * leaf[base + node - size]);
      for (const { place } of path) paths.push(place);
      starts.push(paths.length);
      return;
    }
    const [tested, cut] = [feature[base + node], threshold[base + node]];
    if (cut === Infinity) {
      descend(base, 2 * node, path);
      return;
    }
    const { above = -Infinity, upTo = Infinity } = path.find((range) => range.feature === tested) ?? {};
    const others = path.filter((range) => range.feature !== tested);
    descend(base, 2 * node, [...others, rangeOf(tested, above, Math.min(upTo, cut))]);
    descend(base, 2 * node + 1, [...others, rangeOf(tested, Math.max(above, cut), upTo)]);
  };
  for (let base = 0; base < leaf.length; base += size) descend(base, 1, []);
  return {
    ranges,
    values: Float64Array.from(values),
    starts: Int32Array.from(starts),
    paths: Int32Array.from(paths),
    features: new Int32Array(paths).map((place) => ranges[place].feature),
  };
}

// With one half, the three Gauss-Legendre points on [0, 1]. They are exact for paths of up to 6 features.
const EARLY = 0.5 - Math.sqrt(0.15);
const LATE = 0.5 + Math.sqrt(0.15);

/**
 * A leaf is a product of one factor for each feature. The Shapley value of a product is the integral of its partial
 * derivative along the straight line from the normal `shares` of the ranges to the row's own 0 or 1 (Owen 1972).
 */
function shareOut(
  { values, starts, paths, features }: Leaves,
  leaf: number,
  shares: Float64Array,
  inside: Uint8Array,
  contributions: Float64Array,
): void {
  let early = (5 / 18) * values[leaf];
  let middle = (8 / 18) * values[leaf];
  let late = early;
  for (let at = starts[leaf]; at < starts[leaf + 1]; at++) {
    const normal = shares[paths[at]];
    const change = inside[paths[at]] - normal;
    early *= normal + EARLY * change;
    middle *= normal + 0.5 * change;
    late *= normal + LATE * change;
  }
  for (let at = starts[leaf]; at < starts[leaf + 1] && middle !== 0; at++) {
    const normal = shares[paths[at]];
    const change = inside[paths[at]] - normal;
    contributions[features[at]] +=
      change * (early / (normal + EARLY * change) + middle / (normal + 0.5 * change) + late / (normal + LATE * change));
  }
}
