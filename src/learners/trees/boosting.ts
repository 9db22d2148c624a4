import { range } from "../../core/arrays.ts";
import { Random } from "../../core/random.ts";
import { inWorkspace } from "../kernels.ts";
import { objectiveFor, type Targets } from "../targets.ts";
import type { BinnedMatrix } from "./binning.ts";
import type { Forest } from "./forest.ts";

export interface BoostingSettings {
  readonly trees: number;
  /** The number of trees doubles, up to this, for as long as the cases of weight 0 clearly gain from it. */
  readonly mostTrees: number;
  readonly depth: number;
  readonly rate: number;
  /** The share of cases that shape each tree, and of features that each split may choose from. */
  readonly caseShare: number;
  readonly featureShare: number;
  /** The shrinkage of leaves and the least curvature that one must hold, in cases, when the classes are even. */
  readonly l2: number;
  readonly leastWeight: number;
}

/** To go on, the last quarter of the trees must gain this share of the held-out loss, and this many nats. */
const WORTHWHILE = { share: 0.004, nats: 4 };

/** Fits gradient-boosted trees, and returns them with the margin of every row, held out or not. */
export function boost(
  binned: BinnedMatrix,
  targets: Targets,
  settings: BoostingSettings,
  seed: number,
): { predictor: Forest; margins: Float32Array } {
  const { depth, mostTrees } = settings;
  const blocks = binned.blockRow.length - 1;
  const features = binned.zeroSlot.length;
  const size = 1 << depth;
  const random = new Random(seed);
  return inWorkspace((workspace) => {
    const objective = objectiveFor(workspace, binned.caseStart, targets);
    const { margins, gradients, curvatures } = objective;
    const bias = objective.constantMargin();
    margins.fill(bias);
    // A rare class has little curvature, and fixed limits would keep every tree from reaching it.
    const evenness = 1 / Math.cosh(bias / 2) ** 2;
    const splitSlots = workspace.ints(mostTrees * size).fill(-1);
    const leaves = workspace.floats(mostTrees * size);
    const blockOrder = workspace.ints(blocks);
    workspace.run.setUpTrees(
      margins.length,
      blocks,
      features,
      workspace.copy(binned.blockRow),
      workspace.copy(binned.blockRun),
      workspace.copy(binned.runs),
      workspace.copy(binned.slotRun),
      workspace.copy(binned.slotRuns),
      workspace.doubles(blocks),
      workspace.copy(binned.slotStart),
      workspace.copy(binned.zeroSlot),
      workspace.copy(range(features)),
      workspace.doubles(margins.length),
      margins,
      workspace.doubles(2 * blocks * (2 * depth + 1)),
      workspace.doubles(depth * binned.slotLimit.length + 65),
      depth,
      Math.min(features, Math.max(Math.ceil(settings.featureShare * features), 8)),
      settings.rate,
      settings.l2 * Math.sqrt(evenness),
      settings.leastWeight * evenness,
    );
    const heldOutWeight = targets.weight.map((weight) => (weight ? 0 : 1));
    const heldOut = objectiveFor(workspace, binned.caseStart, { ...targets, weight: heldOutWeight });
    let trees = 0;
    const growTo = (count: number): number => {
      for (; trees < count; trees++) {
        objective.differentiate();
        const bagged = drawBag(blockOrder, binned.caseBlock, targets.weight, settings.caseShare, random);
        const [slotsOut, leavesOut] = [splitSlots.subarray(trees * size), leaves.subarray(trees * size)];
        workspace.run.growTree(gradients, curvatures, blockOrder, bagged, random.seed(), slotsOut, leavesOut);
      }
      heldOut.margins.set(margins);
      return heldOut.evaluate();
    };
    for (let count = settings.trees; count <= mostTrees; count *= 2) {
      const [before, after] = [growTo(0.75 * count), growTo(count)];
      if (before - after < Math.max(WORTHWHILE.nats, WORTHWHILE.share * before)) break;
    }
    const slots = splitSlots.subarray(0, trees * size);
    const predictor: Forest = {
      kind: "trees",
      depth,
      bias,
      feature: slots.map((slot) => (slot < 0 ? 0 : binned.slotFeature[slot])),
      threshold: new Float32Array(slots).map((slot) => (slot < 0 ? Infinity : binned.slotLimit[slot])),
      leaf: leaves.slice(0, trees * size),
    };
    return { predictor, margins: margins.slice() };
  });
}

/** Puts the blocks of the drawn cases first and the others last, and returns how many were drawn. */
function drawBag(
  order: Int32Array,
  caseBlock: Int32Array,
  weight: Float32Array,
  share: number,
  random: Random,
): number {
  let [drawn, rest] = [0, order.length];
  for (let caseIndex = 0; caseIndex < weight.length; caseIndex++) {
    const inBag = weight[caseIndex] > 0 && random.chance(share);
    for (let block = caseBlock[caseIndex]; block < caseBlock[caseIndex + 1]; block++) {
      order[inBag ? drawn++ : --rest] = block;
    }
  }
  return drawn;
}
