import { checkWhole } from "../../core/checks.ts";
import { type Learner, learner, type Method } from "../learner.ts";
import { NETWORK_OPTIONS, network, networkMethod } from "./network.ts";
import type { NetworkSettings } from "./schedules.ts";

// The residual networks of Folino et al.: one alone, and four ways to combine the snapshots of one training run.

const USUAL = { epochs: 32, learningRate: 0.001, batchSize: 32, validation: 0.1 };
const SNAPSHOTS = 5;
const SHARED = { algorithms: [network], isSlow: true, keepsBestRound: true };
const ENSEMBLE_OPTIONS = { ...NETWORK_OPTIONS, snapshots: `the members of an ensemble (default: ${SNAPSHOTS})` };

function methodOf(
  mode: NetworkSettings["mode"],
  snapshots: number,
  options: Partial<typeof USUAL> & { readonly prefixes?: number },
): Method {
  checkWhole("snapshots", snapshots, 1, 100);
  return {
    ...networkMethod({ architecture: "residual", mode, snapshots }, USUAL, options),
    loss: "mae",
    families: ["activities", options.prefixes ? "aggregation" : "patterns", "length", "case"],
  };
}

/** The paper asks where an ensemble's members disagree, and where a single network's entropy is highest. */
function ensemble<Mode extends NetworkSettings["mode"]>(mode: Mode): Learner<Mode, keyof typeof ENSEMBLE_OPTIONS> {
  return {
    ...SHARED,
    name: mode,
    options: ENSEMBLE_OPTIONS,
    method: (options) => methodOf(mode, options.snapshots ?? SNAPSHOTS, options),
    asksBy: mode === "soup" ? "uncertainty" : "disagreement",
  };
}

export const soup = ensemble("soup");
export const avg = ensemble("avg");
export const median = ensemble("median");
export const max = ensemble("max");
export const single = learner({
  ...SHARED,
  name: "single",
  options: NETWORK_OPTIONS,
  method: (options) => methodOf("avg", 1, options),
  asksBy: "uncertainty",
});
