import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { train } from "../jobs/train.ts";
import { type CaseLabel, caseLabels, countOf, type Label, matchLabels, Status } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";
import type { ChangeOptions } from "../model/changes/corrections.ts";
import type { Model } from "../model/model.ts";
import { drawValidation } from "../training/cases/folds.ts";
import { unlessTooFewLabels } from "../training/cases/training-set.ts";
import { methodFor } from "../training/method.ts";
import { type Suggestion, type SuggestOptions, suggest } from "./suggest.ts";

export interface LoopOptions
  extends Omit<SuggestOptions, "labelColumn" | "model" | "validationCases" | keyof ChangeOptions> {
  /** Answers one batch, in its order. "unlabelled" passes a case over, and it is not asked again. */
  readonly oracle: (cases: readonly Suggestion[]) => Promise<readonly (Label | CaseLabel)[]>;
  /** 8 by default. With Infinity the loop goes on for as long as there are cases. */
  readonly rounds?: number;
  /** Called when the pool is smaller than a batch. It waits for the log to grow, and returns nothing once it will not. */
  readonly moreCases?: () => Promise<EventLog | undefined>;
}

export interface LoopStep {
  /** 0 before the first question. */
  readonly round: number;
  /** The best model so far; none while there are too few labels. */
  readonly model?: Model;
  /** Whether this round's model replaced the one before. */
  readonly replaced: boolean;
  readonly asked: readonly Suggestion[];
  readonly labels: readonly CaseLabel[];
}

/** On fewer validation cases, F1 takes so few values that the first model's luck is never beaten. */
const LEAST_VALIDATION = { cases: 30, ofEachClass: 5 };

/**
 * Active learning: train, ask, add the answers, and train again. For Folino's learners this is their Algorithm 1: the
 * validation cases are drawn once, as soon as there are labels for enough of them, and from then on a new model is kept
 * only if its F1 on them is better. Until then, and with the other learners, the model with the most labels is kept.
 */
export async function* activeLearning(firstLog: EventLog, options: LoopOptions): AsyncGenerator<LoopStep> {
  const { oracle, rounds = 8, count = 20, moreCases } = options;
  if (typeof oracle !== "function")
    throw new InputError(
      "oracle-missing",
      said`Give activeLearning an ${option("oracle")}: a function that answers a batch.`,
    );
  let log = firstLog;
  let labels = caseLabels(options.labels ?? []);
  const skip = new Set(options.skip);
  let model: Model | undefined;
  let validationCases: string[] | undefined;
  let asked: readonly Suggestion[] = [];
  const poolSize = (): number =>
    matchLabels(log, labels).status.filter(
      (caseStatus, at) => caseStatus === Status.unlabelled && !skip.has(log.caseIds[at]),
    ).length;

  for (let round = 0; ; round++) {
    const previous = validationCases && model;
    validationCases ??= validationFor(log, labels, options);
    const candidate = await train(log, { ...options, labels, validationCases }).catch(unlessTooFewLabels);
    const replaced =
      !!candidate && (!previous || (candidate.report.quality.f1 ?? 0) > (previous.report.quality.f1 ?? 0));
    if (replaced) model = candidate;
    yield { round, model, replaced, asked, labels };
    if (round >= rounds) return;

    while (poolSize() < count) {
      const grown = await moreCases?.();
      if (!grown) break;
      log = grown;
    }
    // The next round trains on the grown log, so no change in it is a reason to stop.
    asked = (await suggest(log, { ...options, labels, count, model, skip: [...skip], allowChanges: true })).cases;
    if (!asked.length) return;
    const answers = checkedAnswers(asked, await oracle(asked));
    for (const suggestion of asked) skip.add(suggestion.case);
    labels = [...labels, ...answers.filter(({ label }) => label !== "unlabelled")];
  }
}

function validationFor(log: EventLog, labels: readonly CaseLabel[], options: LoopOptions): string[] | undefined {
  const method = methodFor(options);
  if (!method.learner.keepsBestRound) return undefined;
  const { status } = matchLabels(log, labels);
  const labelled = status.filter((caseStatus) => caseStatus !== Status.unlabelled);
  const reserved = drawValidation(labelled, method.validation, new Random(options.seed ?? 1));
  const drawn = labelled.filter((_, at) => reserved[at]);
  const rarer = Math.min(countOf(drawn, Status.deviant), countOf(drawn, Status.normal));
  if (drawn.length < LEAST_VALIDATION.cases || rarer < LEAST_VALIDATION.ofEachClass) return undefined;
  return log.caseIds.filter((_, at) => status[at] !== Status.unlabelled).filter((_, at) => reserved[at]);
}

function checkedAnswers(asked: readonly Suggestion[], answers: readonly (Label | CaseLabel)[]): CaseLabel[] {
  if (answers?.length !== asked.length)
    throw new InputError("wrong-answer-count", `The oracle must give ${asked.length} answers, one for each case.`, {
      asked: asked.length,
      answers: answers?.length,
    });
  return caseLabels(
    answers.map((answer, at) => (typeof answer === "object" ? answer : { case: asked[at].case, label: answer })),
  );
}
