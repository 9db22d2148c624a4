import { Encoder } from "../features/encoder.ts";
import type { FeaturePlan } from "../features/plan.ts";
import { LogEncoder } from "../features/rows/matrix.ts";
import type { EventLog } from "../log/log.ts";
import type { LogUnusualness } from "../normality/unusual/unusualness.ts";
import { columnsOf, type FeatureColumn } from "./columns.ts";
import { missingSigns, showingMissing } from "./missing-values.ts";
import { type CaseBatch, seenRows } from "./seen-rows.ts";

export interface FeatureRow {
  readonly case: string;
  /** The number of events seen. */
  readonly prefix: number;
  /** With `contributions`: the score, and the log-odds of a normal case. The values add up from `base` to the score's log-odds. */
  readonly score?: number;
  readonly base?: number;
  /** One for each column. NaN is a missing value, which a model reads as 0. */
  readonly values: Float32Array;
}

export interface RowSource {
  readonly columns: readonly FeatureColumn[];
  rows(batch: CaseBatch): Iterable<FeatureRow>;
}

/** The value of each feature of a plan, and then of each surprise. */
export function valueRows(log: EventLog, plan: FeaturePlan, unusualness?: LogUnusualness): RowSource {
  const { features } = new Encoder(plan, log);
  const encoder = new LogEncoder(log, showingMissing(plan));
  const signs = missingSigns(encoder.encoder.features).filter(({ feature }) => feature < features.length);
  const columns = columnsOf(features, unusualness);
  function* rows(batch: CaseBatch): Generator<FeatureRow> {
    for (const seen of seenRows(encoder, unusualness, batch)) {
      const values = new Float32Array(columns.length);
      values.set(seen.values.subarray(0, features.length));
      values.set(seen.surprises, features.length);
      for (const { feature, sign } of signs) if (!seen.values[sign]) values[feature] = Number.NaN;
      yield { case: log.caseIds[seen.caseIndex], prefix: seen.prefix, values };
    }
  }
  return { columns, rows };
}
