import { range, sum } from "../../core/arrays.ts";
import { Random } from "../../core/random.ts";
import { inWorkspace, type Workspace } from "../kernels.ts";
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

/**
 * Among many cases, most are plainly normal and tell a tree next to nothing. Such a case is drawn in proportion to its
 * pull, and weighed up to match. It then weighs at most `ofLeaf` of the least that a leaf must hold, so that chance
 * cannot shape one. Up to so many `cases`, none is thinned.
 */
const THINNING = { ofLeaf: 0.25, cases: 2000 };

/** With so many cases of the rarer class, each leaf is sure enough for a longer step, and fewer trees do as well. */
const QUICKER = { fromCases: 500, mostRate: 0.45 };

const CACHE_BYTES = 8 << 20;

/** Fits gradient-boosted trees, and returns them with the margin of every row, held out or not. */
export function boost(
  binned: BinnedMatrix,
  targets: Targets,
  settings: BoostingSettings,
  seed: number,
): { predictor: Forest; margins: Float32Array } {
  const { depth, mostTrees } = settings;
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
    const setBytes = 16 * Math.ceil((margins.length + 64) / 128);
    const bag = workspace.room(setBytes);
    const cases = workspace.copy(range(targets.weight.length).filter((at) => targets.weight[at] > 0));
    const pulls = workspace.floats(cases.length);
    workspace.run.setUpBag(cases.length, cases, workspace.copy(binned.caseStart), pulls, gradients, curvatures);
    const pairs = workspace.doubles(margins.length);
    layOut(workspace, binned, pairs, setBytes);
    workspace.run.setUpTrees(
      margins.length,
      setBytes,
      features,
      workspace.copy(binned.slotStart),
      workspace.copy(binned.zeroSlot),
      workspace.copy(range(features)),
      pairs,
      margins,
      workspace.ints(((depth + 1) * setBytes) / 4),
      workspace.doubles(depth * binned.slotLimit.length),
      depth,
      Math.min(features, Math.max(Math.ceil(settings.featureShare * features), 8)),
      rateFor(settings, targets),
      settings.l2 * Math.sqrt(evenness),
      settings.leastWeight * evenness,
    );
    const heldOutWeight = targets.weight.map((weight) => (weight ? 0 : 1));
    const heldOut = objectiveFor(workspace, binned.caseStart, { ...targets, weight: heldOutWeight });
    const fullPull = cases.length > THINNING.cases ? THINNING.ofLeaf * settings.leastWeight * evenness : 0;
    let trees = 0;
    const growTo = (count: number): number => {
      for (; trees < count; trees++) {
        objective.differentiate();
        if (fullPull) workspace.run.weighCases();
        workspace.run.drawBag(bag, settings.caseShare, fullPull, random.seed());
        const [slotsOut, leavesOut] = [splitSlots.subarray(trees * size), leaves.subarray(trees * size)];
        workspace.run.growTree(gradients, curvatures, bag, random.seed(), slotsOut, leavesOut);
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

function rateFor({ rate }: BoostingSettings, { target, weight }: Targets): number {
  const deviants = sum(weight.map((caseWeight, at) => caseWeight * target[at]));
  const rarer = Math.min(deviants, sum(weight) - deviants);
  return Math.max(rate, Math.min(QUICKER.mostRate, rate * Math.sqrt(rarer / QUICKER.fromCases) || 0));
}

function layOut(workspace: Workspace, binned: BinnedMatrix, pairs: Float64Array, setBytes: number): void {
  const [rowBlock, blockRow, blockRun, runs, slotRun, slotRuns] = (
    ["rowBlock", "blockRow", "blockRun", "runs", "slotRun", "slotRuns"] as const
  ).map((name) => workspace.copy(binned[name]));
  workspace.run.setUpBlocks(rowBlock, blockRow, blockRun, runs, pairs, workspace.doubles(65));
  const cached = Math.min(binned.slotLimit.length, Math.max(256, Math.floor(CACHE_BYTES / setBytes)));
  const sets = workspace.room(cached * setBytes);
  workspace.run.setUpSlots(slotRun, slotRuns, cached, workspace.ints(cached).fill(-1), sets);
}
