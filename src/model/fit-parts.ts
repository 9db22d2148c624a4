import { setImmediate } from "node:timers/promises";
import type { Random } from "../core/random.ts";
import type { Feature } from "../features/family.ts";
import type { JobRunner } from "../learners/fit-job.ts";
import { inputScales, sparseRows } from "../learners/neural/sparse-rows.ts";
import type { Targets } from "../learners/targets.ts";
import { bagged, type Trained } from "./bagging.ts";
import { prepare } from "./blend.ts";
import type { Folds } from "./folds.ts";
import type { Method } from "./methods.ts";
import type { TrainingRows } from "./rows.ts";

/** An LSTM sums the embeddings of an event, in which one activity would otherwise drown among many attributes. */
const ACTIVITY_EMPHASIS = 10;

/** Trains the learners of a method. A network validates on the cases that its targets give no weight. */
export async function fitParts(
  method: Method,
  { matrix, features }: TrainingRows,
  targetsFor: (fold: number) => Targets,
  context: { folds: Folds; random: Random; run: JobRunner },
): Promise<Trained[]> {
  if (method.kind === "bagged") {
    return Promise.all(
      method.parts.map(async (kind, part) => {
        // A turn of the event loop lets other threads start on one part while the next is prepared.
        if (part) await setImmediate();
        return bagged(prepare(kind, "model", matrix), targetsFor, context);
      }),
    );
  }
  const { settings } = method;
  const emphasis = ({ family, attribute }: Feature): number =>
    settings.architecture === "lstm" && family === "last" && attribute === undefined ? ACTIVITY_EMPHASIS : 1;
  const scales = inputScales(matrix).map((scale, at) => scale * emphasis(features[at]));
  const data = { ...sparseRows(matrix, scales), scales };
  const fit = await context.run({
    kind: "network",
    data,
    settings,
    targets: targetsFor(0),
    seed: context.random.seed(),
  });
  return [{ predictor: fit.predictor, heldOut: fit.margins, notices: fit.notices ?? [] }];
}
