import { InputError } from "../core/errors.ts";
import { Random } from "../core/random.ts";
import { train } from "../jobs/train.ts";
import { type CaseLabel, caseLabels, type Label, matchLabels, Status } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";
import { drawValidation } from "../model/folds.ts";
import { methodFor } from "../model/methods.ts";
import type { Model } from "../model/model.ts";
import { TooFewLabels } from "../model/training-set.ts";
import { type Suggestion, type SuggestOptions, suggest } from "./suggest.ts";

export interface LoopOptions extends Omit<SuggestOptions, "labelColumn" | "model" | "validationCases"> {
  /** Answers one batch, in its order. "unlabelled" passes a case over, and it may be asked again. */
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

/**
 * Active learning: train, ask, add the answers, and train again. For Folino's learners this is their Algorithm 1: the
 * validation cases are drawn once from the first labels, and a new model is kept only if its F1 on them is better.
 * The other learners have no validation cases to compare on, so they always keep the model with the most labels.
 */
export async function* activeLearning(firstLog: EventLog, options: LoopOptions): AsyncGenerator<LoopStep> {
  const { oracle, rounds = 8, count = 20, moreCases } = options;
  const method = methodFor(options);
  const isGated = method.kind === "network" && method.settings.architecture === "residual";
  let log = firstLog;
  let labels = caseLabels(options.labels ?? []);
  let model: Model | undefined;
  let validationCases: string[] | undefined;
  let asked: readonly Suggestion[] = [];
  for (let round = 0; ; round++) {
    const { status } = matchLabels(log, labels);
    if (isGated && !model) {
      const cases = log.caseIds.filter((_, at) => status[at] !== Status.unlabelled);
      const reserved = drawValidation(
        status.filter((own) => own !== Status.unlabelled),
        method.validation,
        new Random(options.seed ?? 1),
      );
      validationCases = status.includes(Status.normal) ? cases.filter((_, at) => reserved[at]) : undefined;
    }
    const candidate = await train(log, { ...options, labels, validationCases }).catch((error) => {
      if (!(error instanceof TooFewLabels)) throw error;
    });
    const f1Of = ({ report }: Model): number => report.quality.f1 ?? 0;
    const replaced = !!candidate && (!model || !validationCases || f1Of(candidate) > f1Of(model));
    if (replaced) model = candidate;
    yield { round, model, replaced, asked, labels };
    if (round >= rounds) return;

    const poolSize = (): number => matchLabels(log, labels).status.filter((own) => own === Status.unlabelled).length;
    while (poolSize() < count) {
      const grown = await moreCases?.();
      if (!grown) break;
      log = grown;
    }
    asked = (await suggest(log, { ...options, labels, count, model })).cases;
    if (!asked.length) return;
    const answers = await oracle(asked);
    if (answers.length !== asked.length)
      throw new InputError(`The oracle gave ${answers.length} answers to ${asked.length} cases.`);
    labels = [
      ...labels,
      ...answers.map((answer, at) => (typeof answer === "string" ? { case: asked[at].case, label: answer } : answer)),
    ];
  }
}
