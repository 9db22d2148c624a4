import { csvCell } from "../../core/files/csv-cell.ts";
import type { Explaining } from "../../explain/explain.ts";
import { Explainer } from "../../explain/explainer.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { encoderFor } from "../../model/model-encoder.ts";
import { tooPartialFor } from "../../model/partial-cases.ts";

export const REASONS = 3;

export function explainingFor(log: EventLog, model: Model, closedBy?: readonly string[]): Explaining {
  const encoder = encoderFor(log, model, { closedBy });
  const open = tooPartialFor(model, log, closedBy);
  return { log, open, encoder, explainer: new Explainer(model, encoder.encoder.features) };
}

/** The reasons of a case in the export of scores, each after a comma. */
export function reasonCells({ log, encoder, explainer }: Explaining, caseIndex: number): string {
  const texts = explainer.raisingTexts(explainer.weighCase(encoder, caseIndex, caseLength(log, caseIndex)), REASONS);
  return Array.from({ length: REASONS }, (_, at) => `,${csvCell(texts[at] ?? "")}`).join("");
}

export interface ReasonsJob {
  readonly cases: Int32Array;
  /** Left out to go on with the model of the job before. */
  readonly by?: { readonly model: Model; readonly closedBy?: readonly string[] };
}

export function reasonJobs(log: EventLog): (job: ReasonsJob) => string[] {
  let explaining: Explaining;
  return ({ cases, by }) => {
    if (by) explaining = explainingFor(log, by.model, by.closedBy);
    return Array.from(cases, (caseIndex) => reasonCells(explaining, caseIndex));
  };
}
