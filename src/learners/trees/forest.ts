import type { NumberArray } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { caseCount, type FeatureMatrix, rowCount } from "../../features/rows/matrix.ts";
import { inWorkspace, ownWorkspace } from "../kernels.ts";

/**
 * Full binary trees whose leaves add up to a margin. Each tree has `2^depth` entries in each array. Node 1 is its
 * root, and a row goes from node n to 2n + 1 if its feature is above the threshold, and else to 2n.
 */
export interface Forest {
  readonly kind: "trees";
  readonly depth: number;
  readonly bias: number;
  readonly feature: Int32Array;
  readonly threshold: Float32Array;
  readonly leaf: Float32Array;
}

/** A forest as `kernels/tree-margins.ts` reads it. */
interface LaidOut {
  /** The features, the places of their values, the tests, the trees and their depth. */
  readonly counts: readonly [number, number, number, number, number];
  readonly arrays: readonly NumberArray[];
}

const layouts = new WeakMap<Forest, LaidOut>();

function layOut({ depth, feature, threshold, leaf }: Forest): LaidOut {
  const places = new Int32Array(1 + feature.reduce((most, at) => Math.max(most, at), 0));
  const testsByPlace: Map<number, number>[] = [new Map()];
  const [testPlaces, limits]: number[][] = [[], []];
  const nodeTests = feature.map((tested, node) => {
    places[tested] ||= testsByPlace.push(new Map()) - 1;
    const test = once(testsByPlace[places[tested]], threshold[node], () => {
      limits.push(threshold[node]);
      return testPlaces.push(places[tested]) - 1;
    });
    return 16 * test;
  });
  // Each sixteen leaves of a tree take four vectors: the first byte of each leaf, then the second, and so on.
  const group = Math.min(16, 1 << depth);
  const [bytes, leafBytes] = [new Uint8Array(leaf.slice().buffer), new Uint8Array((64 * leaf.length) / group)];
  for (let at = 0; at < bytes.length; at++)
    leafBytes[64 * Math.floor((at >> 2) / group) + 16 * (at & 3) + ((at >> 2) % group)] = bytes[at];
  return {
    counts: [places.length, testsByPlace.length, limits.length, leaf.length >> depth, depth],
    arrays: [places, Int32Array.from(testPlaces), Float32Array.from(limits), nodeTests, leafBytes],
  };
}

export function forestMargins(forest: Forest, matrix: FeatureMatrix): Float32Array {
  const { counts, arrays } = once(layouts, forest, () => layOut(forest));
  const [, places, tests] = counts;
  // A monitor asks for one row at a time, which takes far less than copying the trees.
  const trees = ownWorkspace().resident(forest, arrays);
  return inWorkspace((workspace) => {
    const scratch = [workspace.floats(32 * places), workspace.room(16 * tests), workspace.room(16 << forest.depth)];
    workspace.run.setUpForest(...counts, ...trees, ...scratch);
    const margins = workspace.floats(rowCount(matrix));
    const rows = [matrix.caseStart, matrix.rowStart, matrix.feature, matrix.value].map((array) =>
      workspace.copy(array),
    );
    workspace.run.treeMargins(caseCount(matrix), ...rows, margins);
    return margins.map((margin) => margin + forest.bias);
  });
}

/** One forest whose margin is the mean of the members', which all have one depth. */
export function meanForest(members: readonly Forest[]): Forest {
  const length = members.reduce((total, { leaf }) => total + leaf.length, 0);
  const [feature, threshold, leaf] = [new Int32Array(length), new Float32Array(length), new Float32Array(length)];
  let [at, bias] = [0, 0];
  for (const member of members) {
    feature.set(member.feature, at);
    threshold.set(member.threshold, at);
    leaf.set(member.leaf, at);
    at += member.leaf.length;
    bias += member.bias / members.length;
  }
  return {
    kind: "trees",
    depth: members[0].depth,
    bias,
    feature,
    threshold,
    leaf: leaf.map((value) => value / members.length),
  };
}
