import { learner } from "../learner.ts";
import { NETWORK_OPTIONS, network, networkMethod } from "./network.ts";

const DESIGN = { architecture: "lstm", mode: "avg", snapshots: 1, patience: 6 } as const;
const USUAL = { epochs: 60, learningRate: 0.003, batchSize: 16, validation: 0.15 };

/** The recurrent network of Peeperkorn et al. */
export const lstm = learner({
  name: "lstm",
  options: NETWORK_OPTIONS,
  algorithms: [network],
  method: (options) => ({ ...networkMethod(DESIGN, USUAL, options), families: ["last", "length", "time", "case"] }),
  readsInOrder: true,
  isSlow: true,
});
