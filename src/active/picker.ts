import { gathered, range } from "../core/arrays.ts";
import type { Message } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { train } from "../jobs/train.ts";
import { countOf, type LogLabels, Status } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";
import type { Model } from "../model/model.ts";
import { tooPartialFor } from "../model/partial-cases.ts";
import { unlessTooFewLabels } from "../training/cases/training-set.ts";
import { columnCaveats } from "../training/caveats.ts";
import { columnUse } from "../training/columns/column-use.ts";
import type { TrainOptions } from "../training/options.ts";
import { coldPicks } from "./cold-start.ts";
import { assessPool, modelPicks } from "./model-picks.ts";
import { type Goal, type Pick as PoolPick, type Request, randomPicks, type Strategy } from "./picks.ts";

export interface PickerSetup {
  readonly log: EventLog;
  readonly labels: Pick<LogLabels, "status" | "column">;
  readonly pool: Int32Array;
  readonly strategy: Strategy;
  /** For the draws among the cases. Training has its seed in its options. */
  readonly seed: number;
  /** Picks with this model, instead of training one. */
  readonly model?: Model;
  /** Scores the cases outside the pool too. */
  readonly scoresEveryCase?: boolean;
}

export interface PickedCase extends Omit<PoolPick, "at"> {
  readonly caseIndex: number;
}

/** Picks cases to review, for the `suggest` verb and for the review's queue. */
export interface Picker {
  /** Left out while there are too few labels. The scores are those of the pool, or of every case. */
  readonly scored?: { readonly model: Model; readonly scores: Float64Array };
  /** Without a model: what was done about the columns. */
  readonly caveats: readonly Message[];
  /** `amounts` is the money in each case of the pool, if that is what counts. */
  pick(goal: Goal, count: number, amounts?: Float64Array): PickedCase[];
}

/** The cases that may be asked about. */
export function poolOf({ caseIds }: EventLog, status: Int8Array, skip: readonly string[] = []): Int32Array {
  const skipped = new Set(skip);
  return range(status.length).filter((at) => status[at] === Status.unlabelled && !skipped.has(caseIds[at]));
}

/** Does the costly part once: it trains a model if the labels allow one, and scores the cases. */
export async function preparePicker(setup: PickerSetup, options: TrainOptions): Promise<Picker> {
  const { log, labels, pool, strategy, seed, scoresEveryCase } = setup;
  const { status } = labels;
  // The number of labels varies the draw from round to round under one seed.
  const random = new Random(seed + countOf(status, Status.unlabelled));
  const pickingBy =
    (picksFor: (request: Request) => PoolPick[]): Picker["pick"] =>
    (goal, wanted, amounts) => {
      const count = Math.min(wanted, pool.length);
      const picks = count ? picksFor({ log, status, pool, count, goal, amounts, random }) : [];
      return picks.map(({ at, ...rest }) => ({ caseIndex: pool[at], ...rest }));
    };

  const model = setup.model ?? (await train(log, options).catch(unlessTooFewLabels));
  if (!model) {
    const columns = columnUse(log, labels, options).ofWholeTraces;
    if (strategy === "random") return { caveats: [], pick: pickingBy(randomPicks) };
    return { caveats: columnCaveats(columns), pick: pickingBy((request) => coldPicks(request, columns)) };
  }
  const open = tooPartialFor(model, log, options.closedBy);
  const assessment = assessPool(log, scoresEveryCase ? range(status.length) : pool, model, strategy, open);
  const { scores, uncertainties } = assessment;
  const ofPool = scoresEveryCase
    ? { ...assessment, scores: gathered(scores, pool), uncertainties: gathered(uncertainties, pool) }
    : assessment;
  return { scored: { model, scores }, caveats: [], pick: pickingBy((request) => modelPicks(request, ofPool)) };
}
