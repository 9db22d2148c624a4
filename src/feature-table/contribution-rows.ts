import { once } from "../core/once.ts";
import { mixShares } from "../explain/breaches.ts";
import { type Attribution, exactAttribution } from "../explain/exact.ts";
import type { EventLog } from "../log/log.ts";
import { probability } from "../model/calibration.ts";
import type { Model } from "../model/model.ts";
import type { ModelEncoder } from "../model/model-encoder.ts";
import { predictInBatches } from "../model/score.ts";
import { profileAt, profiledLength } from "../normality/profiles/prefix-profiles.ts";
import { columnsOf } from "./columns.ts";
import { type CaseBatch, type SeenRow, seenRows } from "./seen-rows.ts";
import type { FeatureRow, RowSource } from "./value-rows.ts";

/** What each feature and each surprise adds to the log-odds of an additive model's score. */
export function contributionRows(log: EventLog, model: Model, encoder: ModelEncoder): RowSource {
  const { unusualness } = encoder;
  const { normality, calibration } = model;
  const columns = columnsOf(encoder.encoder.features, unusualness);
  const against = exactAttribution(model);
  const byLength = new Map<number, (row: Float32Array) => Attribution>();

  function split({ prefix, values: row, surprises }: SeenRow): Pick<FeatureRow, "base" | "values"> {
    const attribute = once(byLength, profiledLength(model, prefix), () => against(profileAt(model, prefix)));
    const { baseline, contributions } = attribute(row);
    const values = new Float32Array(columns.length);
    if (!normality || !unusualness) {
      values.set(contributions);
      return { base: baseline, values };
    }
    let classifier = baseline;
    for (let at = 0; at < contributions.length; at++) classifier += contributions[at];
    const shares = mixShares(normality, Math.fround(unusualness.marginOf(surprises)), classifier, baseline);
    for (let at = 0; at < contributions.length; at++) values[at] = shares.ofClassifier * contributions[at];
    const parts = unusualness.contributions(surprises);
    for (let at = 0; at < parts.length; at++) values[row.length + at] = shares.ofUnusual * parts[at];
    return { base: shares.baseline, values };
  }

  function* rows(batch: CaseBatch): Generator<FeatureRow> {
    // The scores come the way that those of `score` do, so they are the same to the last bit.
    const predicted = predictInBatches(encoder, model, batch.cases, batch.lengths, batch.everyPrefix);
    const margins = [...predicted].flatMap(({ margins }) => Array.from(margins));
    let row = 0;
    for (const seen of seenRows(encoder, unusualness, batch)) {
      const { base, values } = split(seen);
      const score = probability(calibration, margins[row++]);
      yield { case: log.caseIds[seen.caseIndex], prefix: seen.prefix, score, base, values };
    }
  }
  return { columns, rows };
}
