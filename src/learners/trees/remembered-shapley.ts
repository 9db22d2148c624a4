import { sum } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import type { Attributor, NormalMean } from "../algorithm.ts";
import type { Forest } from "./forest.ts";
import { shapleyValues } from "./shapley.ts";

// A tree's Shapley values depend only on its pattern: which of its splits a row passes. A log has few patterns, and
// most trees keep theirs from one row to the next.

/** Such a tree has up to 15 splits, so its number and its values fit in a slot of 16 numbers. */
const MOST_DEPTH = 4;
const SLOT = 1 << MOST_DEPTH;
const SLOT_BITS = 18;

/** A test that many trees may share. Each of its `nodes` is a tree's number times `SLOT`, plus its place in the tree. */
interface Split {
  readonly feature: number;
  readonly threshold: number;
  readonly nodes: number[];
}

function splitsOf({ depth, feature, threshold }: Forest): Split[] {
  const splits = new Map<string, Split>();
  for (const [at, cut] of threshold.entries()) {
    const node = at % (1 << depth);
    if (!node || cut === Infinity) continue;
    const split = once(
      splits,
      `${feature[at]} ${cut}`,
      (): Split => ({ feature: feature[at], threshold: cut, nodes: [] }),
    );
    split.nodes.push((at >> depth) * SLOT + node);
  }
  return [...splits.values()];
}

/** Each tree as a forest of its own, whose features are numbered among the `features` that it splits on. */
function treesOf({ depth, feature, threshold, leaf }: Forest): { tree: Forest; features: Int32Array }[] {
  return Array.from({ length: leaf.length >> depth }, (_, at) => {
    const [first, end] = [at << depth, (at + 1) << depth];
    const [ofNodes, cuts] = [feature.subarray(first, end), threshold.subarray(first, end)];
    const features = Int32Array.from(new Set(ofNodes.filter((_, node) => node > 0 && cuts[node] !== Infinity)));
    const renumbered = ofNodes.map((wanted) => features.indexOf(wanted));
    return {
      tree: { kind: "trees", depth, bias: 0, feature: renumbered, threshold: cuts, leaf: leaf.subarray(first, end) },
      features,
    };
  });
}

/** The same as `shapleyValues`, and far sooner for many rows. It takes up to 17 MB to remember them. */
export function rememberedShapley(forest: Forest, scale: number): (normalMean: NormalMean) => Attributor {
  if (forest.depth > MOST_DEPTH) return shapleyValues(forest, scale);
  const [trees, splits] = [treesOf(forest), splitsOf(forest)];
  const width = splits.reduce((most, { feature }) => Math.max(most, feature + 1), 0);
  const prepared = trees.map(({ tree }) => shapleyValues(tree, scale));
  // Values are whole numbers of this unit. Their sums are then exact, and do not depend on the rows that came before.
  const unit =
    Math.abs(scale) * forest.leaf.reduce((most, value) => Math.max(most, Math.abs(value)), 0) * 2 ** -29 || 1;
  // A newer pattern takes the slot of an older one, so memory is fixed. All normal profiles share the slots.
  const kept = new Int32Array(SLOT << SLOT_BITS);
  const [treeRow, treeValues] = [new Float32Array(SLOT), new Float64Array(SLOT)];
  let numbered = 0;
  // Side by side, since following a pointer for each tree would take longer than the sums.
  const counts = Int32Array.from(trees, ({ features }) => features.length);
  const places = new Int32Array(trees.length * SLOT);
  for (const [at, { features }] of trees.entries()) places.set(features, at * SLOT);

  return (normalMean) => {
    const attributors = prepared.map((against, at) =>
      against((local, of) => normalMean(trees[at].features[local], of)),
    );
    const firstNumber = 1 + numbered;
    numbered += trees.length;
    /** As of the last row. */
    const passed = new Uint8Array(splits.length);
    const patterns = new Int32Array(trees.length);
    const counted = { patterns: new Int32Array(trees.length).fill(-1), values: new Int32Array(trees.length * SLOT) };
    const totals = new Float64Array(width);

    function findPatterns(row: Float32Array): void {
      for (let at = 0; at < splits.length; at++) {
        const { feature, threshold, nodes } = splits[at];
        if ((row[feature] > threshold ? 1 : 0) === passed[at]) continue;
        passed[at] ^= 1;
        for (const node of nodes) patterns[node >> MOST_DEPTH] ^= 1 << (node & (SLOT - 1));
      }
    }

    /** Where the values of a tree's pattern start in `kept`. Two patterns of one tree never share a slot. */
    function keptAt(tree: number, row: Float32Array): number {
      const number = firstNumber + tree;
      const slot =
        SLOT * (((Math.imul(number, 0x9e3779b1) >>> (32 - SLOT_BITS)) + patterns[tree]) & ((1 << SLOT_BITS) - 1));
      if (kept[slot] === number) return slot + 1;
      const { features } = trees[tree];
      for (let at = 0; at < features.length; at++) treeRow[at] = row[features[at]];
      attributors[tree].addTo(treeValues.fill(0), treeRow);
      kept[slot] = number;
      for (let at = 0; at < features.length; at++) kept[slot + 1 + at] = Math.round(treeValues[at] / unit);
      return slot + 1;
    }

    function recount(tree: number, first: number): void {
      const { values } = counted;
      for (let from = first, at = tree * SLOT, end = at + counts[tree]; at < end; at++, from++) {
        totals[places[at]] += kept[from] - values[at];
        values[at] = kept[from];
      }
      counted.patterns[tree] = patterns[tree];
    }

    return {
      baseline: scale * forest.bias + sum(attributors.map(({ baseline }) => baseline)),
      addTo(contributions, row) {
        findPatterns(row);
        for (let tree = 0; tree < patterns.length; tree++)
          if (patterns[tree] !== counted.patterns[tree]) recount(tree, keptAt(tree, row));
        for (let at = 0; at < totals.length; at++) contributions[at] += unit * totals[at];
      },
    };
  };
}
