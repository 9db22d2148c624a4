import { type PrefixProfiles, type Profile, QUANTILES } from "./profile.ts";

/** The profiles that a model stores: one for all cases and, for an early model, one for each prefix length. */
export interface Profiles {
  readonly profile: Profile;
  readonly prefixProfiles?: PrefixProfiles;
}

/** The longest length that has a profile, up to `prefix`. It is 0 where there is one profile for all. */
export function profiledLength({ prefixProfiles }: Profiles, prefix: number): number {
  const changes = prefixProfiles?.changes ?? [];
  let at = changes.length - 3;
  while (at > 0 && changes[at] > prefix) at -= 3;
  return changes[at] ?? 0;
}

/** The normal cases that a case of `prefix` events is compared with. */
export function profileAt(profiles: Profiles, prefix: number): Profile {
  const length = profiledLength(profiles, prefix);
  if (!profiles.prefixProfiles || !length) return profiles.profile;
  const { changes, present, quantiles } = profiles.prefixProfiles;
  const profile = emptyProfile(profiles.profile.present.length);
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
