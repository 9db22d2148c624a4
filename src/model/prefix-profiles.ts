import { type Profile, QUANTILES } from "../normality/profile.ts";
import type { Model } from "./model.ts";

/** The longest length that has a profile, up to `prefix`. It is 0 where the model has one profile for all. */
export function profiledLength({ prefixProfiles }: Model, prefix: number): number {
  const changes = prefixProfiles?.changes ?? [];
  let at = changes.length - 3;
  while (at > 0 && changes[at] > prefix) at -= 3;
  return changes[at] ?? 0;
}

/** The normal cases that a case of `prefix` events is compared with. */
export function profileAt(model: Model, prefix: number): Profile {
  const length = profiledLength(model, prefix);
  if (!model.prefixProfiles || !length) return model.profile;
  const { changes, present, quantiles } = model.prefixProfiles;
  const profile = emptyProfile(model.profile.present.length);
  for (let at = 0; at < present.length && changes[3 * at] <= length; at++) {
    const [feature, first] = [changes[3 * at + 1], changes[3 * at + 2] * QUANTILES];
    profile.present[feature] = present[at];
    profile.quantiles.set(quantiles.subarray(first, first + QUANTILES), feature * QUANTILES);
  }
  return profile;
}

export function emptyProfile(features: number): Profile {
  return { present: new Float32Array(features), quantiles: new Float32Array(features * QUANTILES) };
}
