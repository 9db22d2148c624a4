import { gathered, range } from "../core/arrays.ts";
import type { Message } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { counterFor } from "../jobs/count.ts";
import { train } from "../jobs/train.ts";
import { countOf, type LogLabels, Status } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";
import type { Model } from "../model/model.ts";
import { exceptionsIn } from "../normality/exceptions/log-exceptions.ts";
import { unlessTooFewLabels } from "../training/cases/training-set.ts";
import { columnCaveats } from "../training/caveats.ts";
import { columnUse } from "../training/columns/column-use.ts";
import type { TrainOptions } from "../training/options.ts";
import { normalityOf } from "../training/unlabelled/normality-of.ts";
import { assessPool } from "./assessment.ts";
import { coldPicker } from "./cold-start.ts";
import { dividedPicks, leadsFor } from "./leads.ts";
import { modelPicks } from "./model-picks.ts";
import { type Goal, type Pick as PoolPick, type Request, randomPicks, type Strategy } from "./picks.ts";

export interface PickerSetup {
  readonly log: EventLog;
  readonly labels: Pick<LogLabels, "status" | "column">;
  readonly pool: Int32Array;
  readonly strategy: Strategy;
  /** Those that it will be asked to pick for. */
  readonly goals: readonly Goal[];
  /** For the draws among the cases. Training has its seed in its options. */
  readonly seed: number;
  /** Picks with this model, instead of training one. */
  readonly model?: Model;
  /** Scores the cases outside the pool too. */
  readonly scoresEveryCase?: boolean;
}

export interface PickedCase extends Omit<PoolPick, "at"> {
  readonly caseIndex: number;
  readonly score?: number;
  readonly uncertainty?: number;
}

/** Picks cases to review, for the `suggest` verb and for the review's queue. */
export interface Picker {
  /** Left out if no model could be trained. The scores are those of the pool, or of every case. */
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

/** Does the costly part once: it trains a model, scores the cases and, if it is to `find`, looks for exceptions. */
export async function preparePicker(setup: PickerSetup, options: TrainOptions): Promise<Picker> {
  const { log, labels, pool, strategy, seed, goals, scoresEveryCase } = setup;
  const { status } = labels;
  const { closedBy } = options;
  // The number of labels varies the draw from round to round under one seed.
  const random = new Random(seed + countOf(status, Status.unlabelled));
  const model = setup.model ?? (await train(log, options).catch(unlessTooFewLabels));
  const scoredCases = scoresEveryCase ? range(status.length) : pool;
  const ofPool = (values: Float64Array): Float64Array => (scoresEveryCase ? gathered(values, pool) : values);
  // Cases like the known deviants are the classifier's to pick. The unusual ones come from the exceptions.
  const { whole, classified } = model ? assessPool(log, scoredCases, model, strategy, closedBy) : {};
  const classifier = classified && {
    ...classified,
    scores: ofPool(classified.scores),
    uncertainties: ofPool(classified.uncertainties),
  };

  const needsExceptions = classifier ? strategy === "varied" && goals.includes("find") : strategy !== "random";
  const columns = classifier ? undefined : columnUse(log, labels, options).ofWholeTraces;
  const normality = needsExceptions
    ? (setup.model?.normality ?? (await normalityOf(log, labels, options, counterFor(options))).normality)
    : undefined;
  const exceptions = normality && exceptionsIn(log, normality, closedBy);

  const picksFor = (request: Request): PoolPick[] => {
    const { goal, count } = request;
    if (classifier && (goal === "learn" || !exceptions)) return modelPicks(request, classifier);
    if (!exceptions) return randomPicks(request);
    if (classifier) {
      const resembling = { picks: modelPicks(request, classifier), scores: classifier.scores };
      return dividedPicks(leadsFor(request, exceptions, resembling), count);
    }
    const hasDeviants = status.includes(Status.deviant);
    const cold = columns && (hasDeviants || goal === "learn") ? coldPicker(request, columns) : undefined;
    const leads = leadsFor(request, exceptions, { picks: cold && hasDeviants ? cold.alike(count) : [] });
    // To learn, a model also needs to see what is normal.
    const suspect = dividedPicks(leads, goal === "find" ? count : Math.ceil(count * (hasDeviants ? 0.75 : 0.5)));
    return [
      ...suspect,
      ...(cold && suspect.length < count ? cold.representative(count - suspect.length, suspect) : []),
    ];
  };
  const shown = whole && { scores: ofPool(whole.scores), uncertainties: ofPool(whole.uncertainties) };
  return {
    scored: model && whole && { model, scores: whole.scores },
    caveats: !model && columns && exceptions ? columnCaveats(columns) : [],
    pick(goal, wanted, amounts) {
      const count = Math.min(wanted, pool.length);
      const picks = count ? picksFor({ log, status, pool, count, goal, amounts, random }) : [];
      return picks.map(({ at, ...rest }) => ({
        caseIndex: pool[at],
        ...(shown && { score: shown.scores[at], uncertainty: shown.uncertainties[at] }),
        ...rest,
      }));
    },
  };
}
