import { gathered, spread } from "../../core/arrays.ts";
import { caseLength } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { encoderFor } from "../../model/model-encoder.ts";
import { emptyProfile } from "../../normality/profiles/prefix-profiles.ts";
import {
  normalValue,
  type PrefixProfiles,
  type Profile,
  profileOfRows,
  QUANTILES,
} from "../../normality/profiles/profile.ts";
import type { TrainingSet } from "../../training/cases/training-set.ts";

const SAMPLE = { most: 2000, least: 200, rows: 12_000 };

/** A length that fewer normal cases reach is compared with the last that enough do. */
const LEAST_CASES = 20;

/** Every length has a profile up to 66 events, and after that the lengths grow by this factor. */
const GROWTH = 1.03;

/** A feature is stored again once its median has moved by this part. */
const TOLERANCE = 0.1;

/** Profiles the likely normal cases as a monitor sees them: uncut, and also past the prefixes of training. */
export function prefixProfilesOf(model: Model, { log, cases }: TrainingSet, deviance: Float32Array): PrefixProfiles {
  const normals = cases.filter((_, at) => deviance[at] < 0.5);
  const longest = 2 * (model.prefixes ?? 0);
  const lengthOf = (caseIndex: number): number => Math.min(longest, caseLength(log, caseIndex));
  const meanLength = normals.reduce((sum, caseIndex) => sum + lengthOf(caseIndex), 0) / normals.length;
  const most = Math.min(SAMPLE.most, Math.max(SAMPLE.least, Math.ceil(SAMPLE.rows / meanLength) || 0));
  const sample = gathered(normals, spread(normals.length, most));
  const lengths = sample.map(lengthOf);
  const matrix = encoderFor(log, model).prefixes(sample, lengths);

  const stored = emptyProfile(matrix.features);
  const [changes, present, quantiles]: number[][] = [[], [], []];
  const spreads = new Map<string, number>();
  for (let length = 1; length <= longest; length = Math.max(length + 1, Math.floor(length * GROWTH))) {
    const reaching = lengths.map((_, at) => at).filter((at) => lengths[at] >= length);
    if (reaching.length < (length > 1 ? LEAST_CASES : 1)) break;
    const rows = reaching.map((at) => matrix.caseStart[at] + length - 1);
    const profile = profileOfRows(matrix, reaching, rows);
    for (let feature = 0; feature < matrix.features; feature++) {
      if (!hasMoved(stored, profile, feature, rows.length)) continue;
      const values = profile.quantiles.subarray(feature * QUANTILES, (feature + 1) * QUANTILES);
      const key = values.join();
      if (!spreads.has(key)) spreads.set(key, quantiles.push(...values) / QUANTILES - 1);
      changes.push(length, feature, spreads.get(key) ?? 0);
      present.push(profile.present[feature]);
      stored.present[feature] = profile.present[feature];
      stored.quantiles.set(values, feature * QUANTILES);
    }
  }
  return {
    changes: Int32Array.from(changes),
    present: Float32Array.from(present),
    quantiles: Float32Array.from(quantiles),
  };
}

/** Whether a feature differs by more than the noise of a sample of so many `cases`, or in what a reason would quote. */
function hasMoved(before: Profile, now: Profile, feature: number, cases: number): boolean {
  const [was, is] = [before.present[feature], now.present[feature]];
  if (was === 0 && is === 0) return false;
  // A reader relies on "none" and "all", so they stand only while they are true.
  if (was !== is && was % 1 === 0) return true;
  if (Math.abs(was - is) > Math.max(0.02, Math.sqrt((is * (1 - is)) / cases))) return true;
  const [old, median] = [normalValue(before, feature, 0.5), normalValue(now, feature, 0.5)];
  const isCount = Number.isInteger(median) && Math.abs(median) < 100;
  if (Math.abs(old - median) > (isCount ? 0 : TOLERANCE * Math.abs(median))) return true;
  for (let at = feature * QUANTILES + 1; at < (feature + 1) * QUANTILES - 1; at++) {
    const [value, room] = [now.quantiles[at], TOLERANCE * Math.abs(now.quantiles[at])];
    if (value + room < before.quantiles[at - 1] || value - room > before.quantiles[at + 1]) return true;
  }
  return false;
}
