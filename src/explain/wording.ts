import { amount, percent } from "../core/words.ts";
import type { Feature } from "../features/feature.ts";
import { normalMean, normalValue, type Profile } from "../normality/profile.ts";

/** What a feature's value says about a case, such as "Change Price occurs 3 times". */
export function statement({ name, form, phrase = name }: Feature, value: number): string {
  if (form === "flag") return value ? name : phrase;
  if (form === "amount") return `${name}: ${amount(value)}`;
  return `${phrase} ${value === 1 ? "once" : `${amount(value)} times`}`;
}

/** The same for normal cases: how many share a flag, or else the median. */
export function usually({ form }: Feature, profile: Profile, feature: number, value: number): string {
  const present = profile.present[feature];
  if (form === "flag") return percent(value ? present : 1 - present);
  const median = normalValue(profile, feature, 0.5);
  if (median !== value) return amount(median);
  if (!median) return `${percent(present)} have more`;
  const [fewer, more] = [(own: number) => own < value, (own: number) => own > value].map((differs) =>
    normalMean(profile, feature, (own) => Number(differs(own))),
  );
  if (!fewer && !more) return "the same";
  return fewer > more ? `${percent(fewer)} have less` : `${percent(more)} have more`;
}

/** For a model that reads in order, to which every event is the latest one once. */
export function atSomePoint(feature: Feature, value: number): string {
  return feature.ofSomeEvent?.[value ? 0 : 1] ?? `at some point, ${statement(feature, value)}`;
}
