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

export function forestMargins(forest: Forest, matrix: FeatureMatrix): Float32Array {
  // A monitor asks for one row at a time, which takes far less than copying the trees.
  const trees = ownWorkspace().resident(forest, [forest.feature, forest.threshold, forest.leaf]);
  return inWorkspace((workspace) => {
    const margins = workspace.floats(rowCount(matrix));
    workspace.run.treeMargins(
      caseCount(matrix),
      workspace.copy(matrix.caseStart),
      workspace.copy(matrix.rowStart),
      workspace.copy(matrix.feature),
      workspace.copy(matrix.value),
      forest.leaf.length >> forest.depth,
      forest.depth,
      ...trees,
      workspace.floats(4 * matrix.features),
      workspace.floats(4 << forest.depth),
      margins,
    );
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
