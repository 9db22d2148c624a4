import { type Message, message } from "../../core/messages.ts";
import { Random } from "../../core/random.ts";
import { inWorkspace } from "../kernels.ts";
import type { Targets } from "../targets.ts";
import type { Architecture } from "./architectures.ts";
import { type Combiner, combined, type Ensemble } from "./ensemble.ts";
import type { SparseRows } from "./sparse-rows.ts";
import { divergence, Trainer } from "./trainer.ts";

export interface NetworkData extends SparseRows {
  readonly scales: Float32Array;
}

export interface NetworkSettings {
  readonly architecture: Architecture;
  /** A soup averages the weights of the snapshots, and a combiner their probabilities. */
  readonly mode: Combiner | "soup";
  /** The epochs are shared out evenly among this many cycles, and each cycle leaves one snapshot. */
  readonly snapshots: number;
  readonly epochs: number;
  readonly rate: number;
  readonly batchSize: number;
  /** If set, the rate stays level and a cycle ends after this many epochs without gain. If not, it falls as a cosine. */
  readonly patience?: number;
}

interface Snapshot {
  readonly weights: Float32Array;
  readonly margins: Float32Array;
  readonly merit: number;
}

/** The shifted cosine of Huang et al. (2017): from the full rate at a cycle's first epoch down towards 0. */
export function cosineRate(rate: number, epoch: number, epochs: number): number {
  return (rate / 2) * (Math.cos((Math.PI * epoch) / epochs) + 1);
}

/** Trains in cycles. Each keeps its best epoch on the validation cases, and the next one starts from there. */
export function trainNetwork(
  data: NetworkData,
  targets: Targets,
  settings: NetworkSettings,
  seed: number,
  onDone?: (share: number) => void,
): { predictor: Ensemble; margins: Float32Array; notices: Message[] } {
  const { architecture, mode, snapshots, patience } = settings;
  const epochs = Math.floor(settings.epochs / snapshots);
  return inWorkspace((workspace) => {
    const trainer = new Trainer(workspace, architecture, data, targets, settings.batchSize, new Random(seed));
    const notices: Message[] = [];
    const bestOfCycle = (cycle: number): Snapshot | undefined => {
      let best: Snapshot | undefined;
      for (let epoch = 0, bestEpoch = 0; epoch < epochs && epoch - bestEpoch <= (patience ?? Infinity); epoch++) {
        if (!trainer.epoch(patience ? settings.rate : cosineRate(settings.rate, epoch, epochs))) {
          notices.push(
            message(
              "diverged",
              `Training began to diverge in epoch ${cycle * epochs + epoch + 1}, so it keeps what came before.`,
              { epoch: cycle * epochs + epoch + 1 },
            ),
          );
          break;
        }
        const margins = trainer.validationMargins();
        const merit = trainer.merit(margins);
        if (!best || merit >= best.merit)
          [best, bestEpoch] = [{ weights: trainer.parameters.save(), margins, merit }, epoch];
        onDone?.((cycle * epochs + epoch + 1) / (snapshots * epochs));
      }
      return best;
    };

    const kept: Omit<Snapshot, "merit">[] = [];
    for (let cycle = 0; cycle < snapshots && !notices.length; cycle++) {
      const snapshot = bestOfCycle(cycle);
      if (!snapshot) break;
      trainer.parameters.load(snapshot.weights);
      if (mode === "soup" && cycle) stirIn(kept[0].weights, snapshot.weights, 1 / (cycle + 1));
      else kept.push(snapshot);
    }
    if (!kept.length) throw divergence();
    const members = kept.map(({ weights }) => weights);
    const combiner = mode === "soup" ? "avg" : mode;
    if (mode === "soup") trainer.parameters.load(members[0]);
    const margins =
      mode === "soup"
        ? trainer.validationMargins()
        : combined(
            kept.map((member) => member.margins),
            combiner,
          );
    return { predictor: { kind: "network", architecture, scales: data.scales, members, combiner }, margins, notices };
  });
}

/** Moves a running mean towards a new member. The running statistics of batch normalisation are averaged too. */
function stirIn(soup: Float32Array, weights: Float32Array, share: number): void {
  for (let at = 0; at < soup.length; at++) soup[at] += share * (weights[at] - soup[at]);
}
