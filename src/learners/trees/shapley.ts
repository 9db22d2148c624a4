import { once } from "../../core/once.ts";
import type { Attributor, NormalMean } from "../algorithm.ts";
import type { Forest } from "./forest.ts";

/** The values that a feature must lie between on the way to a leaf. */
interface Bounds {
  readonly feature: number;
  above: number;
  upTo: number;
}

/** Many leaves share their bounds, which `place` numbers. */
interface Range extends Readonly<Bounds> {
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

function leavesOf(forest: Forest, scale: number): Leaves {
  const { depth, leaf } = forest;
  const ranges: Range[] = [];
  const byFeature = new Map<number, Range[]>();
  const placeOf = ({ feature, above, upTo }: Bounds): number => {
    const known = once(byFeature, feature, (): Range[] => []);
    for (const range of known) if (range.above === above && range.upTo === upTo) return range.place;
    known.push({ feature, above, upTo, place: ranges.length });
    return ranges.push(known[known.length - 1]) - 1;
  };
  const [values, starts, paths]: number[][] = [[], [0], []];
  for (let at = 0; at < leaf.length; at++) {
    const path = leaf[at] ? pathTo(forest, (at >> depth) << depth, at % (1 << depth)) : undefined;
    if (!path) continue;
    values.push(scale * leaf[at]);
    for (let step = path.length - 1; step >= 0; step--) paths.push(placeOf(path[step]));
    starts.push(paths.length);
  }
  return {
    ranges,
    values: Float64Array.from(values),
    starts: Int32Array.from(starts),
    paths: Int32Array.from(paths),
    features: new Int32Array(paths).map((place) => ranges[place].feature),
  };
}

/** The bounds on each feature, from a leaf of the tree at `base` up to its root. Nothing if no row can get there. */
function pathTo({ depth, feature, threshold }: Forest, base: number, leaf: number): Bounds[] | undefined {
  const path: Bounds[] = [];
  for (let node = leaf + (1 << depth); node > 1; node >>= 1) {
    const tested = feature[base + (node >> 1)];
    const cut = threshold[base + (node >> 1)];
    if (cut === Infinity && node & 1) return undefined;
    if (cut === Infinity) continue;
    let at = 0;
    while (at < path.length && path[at].feature !== tested) at++;
    if (at === path.length) path.push({ feature: tested, above: -Infinity, upTo: Infinity });
    if (node & 1) path[at].above = Math.max(path[at].above, cut);
    else path[at].upTo = Math.min(path[at].upTo, cut);
  }
  return path;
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
