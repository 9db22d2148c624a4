import { coldPicks } from "../../active/cold-start.ts";
import { assessPool, modelPicks } from "../../active/model-picks.ts";
import { GOALS, type Goal, type Pick, type Request } from "../../active/picks.ts";
import { gathered, range, ranked } from "../../core/arrays.ts";
import { withNotices } from "../../core/messages.ts";
import { Random } from "../../core/random.ts";
import { train } from "../../jobs/train.ts";
import { type CaseLabel, countOf, matchLabels, Status } from "../../labels/labels.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { checksum, modelText, parseModel } from "../../model/model-file.ts";
import { tooPartialFor } from "../../model/partial-cases.ts";
import { cautions } from "../../model/score.ts";
import { unlessTooFewLabels } from "../../training/cases/training-set.ts";
import { columnCaveats } from "../../training/caveats.ts";
import { columnUse } from "../../training/columns/column-use.ts";

export interface Assignment {
  /** Of cases in the log. */
  readonly labels: readonly CaseLabel[];
  readonly postponed: readonly string[];
  readonly keep?: readonly string[];
  readonly knownFrom?: readonly string[];
  readonly closedBy?: readonly string[];
  /** A model file to go by, instead of training. */
  readonly file?: string;
}

/** What a model, or the lack of one, makes of the log. */
export interface TrainingResult {
  readonly picks: Record<Goal, readonly { readonly caseIndex: number; readonly why: string }[]>;
  /** Without a model: what was done about the columns. */
  readonly caveats?: readonly string[];
  readonly trained?: {
    readonly model: Model;
    readonly file: string;
    readonly sha256: string;
    readonly scores: Float64Array;
    /** All cases, the highest score first. */
    readonly ranking: Int32Array;
    readonly heldOut: ReadonlyMap<string, number>;
    readonly cautions: readonly string[];
  };
}

/** Enough for a quick reviewer until the next study is done. */
const PICKS = 12;

export async function study(log: EventLog, assignment: Assignment): Promise<TrainingResult> {
  const { labels, postponed, file, ...options } = assignment;
  const { status } = matchLabels(log, labels);
  const skipped = new Set(postponed.map((id) => casePlaces(log).get(id)));
  const everyCase = range(status.length);
  const pool = everyCase.filter((at) => status[at] === Status.unlabelled && !skipped.has(at));
  const random = new Random(countOf(status, Status.unlabelled));
  const picksBy = (pick: (request: Request) => Pick[]): TrainingResult["picks"] => {
    const [learn, find] = GOALS.map((goal) =>
      pool.length ? pick({ log, status, pool, count: Math.min(PICKS, pool.length), goal, random }) : [],
    ).map((picks) => picks.map(({ at, why }) => ({ caseIndex: pool[at], why })));
    return { learn, find };
  };

  const heldOut = new Map<string, number>();
  const model = file
    ? await parseModel(file, "the stored model")
    : await train(log, { ...options, labels, onHeldOut: (id, score) => heldOut.set(id, score) }).catch(
        unlessTooFewLabels,
      );
  if (!model) {
    const columns = columnUse(log, { status }, options);
    return {
      picks: picksBy((request) => coldPicks(request, columns)),
      caveats: withNotices(columnCaveats(columns)).notices,
    };
  }
  const { scores, doubts, ...assessed } = assessPool(
    log,
    everyCase,
    model,
    "varied",
    tooPartialFor(model, log, options.closedBy),
  );
  const ofPool = { ...assessed, scores: gathered(scores, pool), doubts: gathered(doubts, pool) };
  const text = file ?? modelText(model);
  return {
    picks: picksBy((request) => modelPicks(request, ofPool)),
    trained: {
      model,
      file: text,
      sha256: checksum(text),
      scores,
      ranking: ranked(scores),
      heldOut,
      cautions: withNotices(cautions(model)).notices,
    },
  };
}
