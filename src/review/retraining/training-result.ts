import { serialize } from "node:v8";
import { type PickedCase, poolOf, preparePicker } from "../../active/picker.ts";
import { GOALS, type Goal } from "../../active/picks.ts";
import { ranked } from "../../core/arrays.ts";
import { type Message, withNotices } from "../../core/messages.ts";
import { surveyOf } from "../../findings/audit.ts";
import { type CaseLabel, matchLabels } from "../../labels/labels.ts";
import type { EventLog } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { checksum, modelText, parseModel } from "../../model/model-file.ts";
import { cautions } from "../../model/score.ts";
import type { AnalysisChoices } from "../import/stored-choices.ts";
import { type Derived, derivedFrom } from "./derived.ts";

export interface RetrainingInput extends Omit<AnalysisChoices, "valueColumn"> {
  /** Of cases in the log. */
  readonly labels: readonly CaseLabel[];
  readonly postponed: readonly string[];
  /** A model file to go by, instead of training. */
  readonly file?: string;
}

export type QueuedPick = Pick<PickedCase, "caseIndex" | "why" | "kind">;

/** What a model, or the lack of one, makes of the log. */
export interface TrainingResult {
  readonly picks: Record<Goal, readonly QueuedPick[]>;
  /** Without a model: what was done about the columns. */
  readonly caveats?: readonly Message[];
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

export interface SurveyResult {
  readonly derived: Derived;
  /** A `Survey`, from `serialize`. */
  readonly survey: Uint8Array;
}

/** The part of a training that the findings need too. */
export async function surveyFor(log: EventLog, input: RetrainingInput): Promise<SurveyResult> {
  const survey = await surveyOf(log, { status: matchLabels(log, input.labels).status }, input);
  return { survey: serialize(survey), derived: derivedFrom(log) };
}

/** Enough for a quick reviewer until the next training is done. */
const PICKS = 12;

export async function retrain(log: EventLog, input: RetrainingInput): Promise<TrainingResult> {
  const { labels, postponed, file, ...options } = input;
  const { status } = matchLabels(log, labels);
  const pool = poolOf(log, status, postponed);
  const stored = file ? await parseModel(file, "the stored model") : undefined;
  const heldOut = new Map<string, number>();
  const { scored, caveats, pick } = await preparePicker(
    { log, labels: { status }, pool, strategy: "varied", seed: 0, goals: GOALS, model: stored, scoresEveryCase: true },
    { ...options, labels, onHeldOut: (id, score) => heldOut.set(id, score) },
  );
  const picksTo = (goal: Goal): TrainingResult["picks"][Goal] =>
    pick(goal, PICKS).map(({ caseIndex, why, kind }) => ({ caseIndex, why, kind }));
  const picks = { learn: picksTo("learn"), find: picksTo("find") };
  if (!scored) return { picks, caveats };
  const { model, scores } = scored;
  const text = file ?? modelText(model);
  return {
    picks,
    trained: {
      model,
      file: text,
      sha256: checksum(text),
      scores,
      ranking: ranked(scores),
      heldOut,
      cautions: cautionsOn(model),
    },
  };
}

function cautionsOn(model: Model): readonly string[] {
  const { against, betterThanChance } = model.report.quality;
  if (against !== "damaged") return withNotices(cautions(model)).notices;
  return betterThanChance ? [] : ["This log shows too little of what is usual. Do not rely on the scores yet."];
}
