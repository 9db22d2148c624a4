import type { Feature } from "../../features/feature.ts";
import { categoryOf, numbersOf } from "../../log/values.ts";
import { type Profiles, profileAt } from "./prefix-profiles.ts";
import { type Norms, usualIn } from "./usual.ts";

/** What is usual for the case attributes by the profiles that a model stores, for when its log is not at hand. */
export function modelNorms(profiles: Profiles, features: readonly Feature[], prefix: number): Norms {
  const profile = profileAt(profiles, prefix);
  const placeOf = (column: string, isWanted: (feature: Feature) => boolean): number =>
    features.findIndex((feature) => feature.scope === "case" && feature.attribute === column && isWanted(feature));
  return {
    attribute(attribute, code) {
      const flag = placeOf(attribute.name, ({ value }) => value === categoryOf(attribute.texts[code]));
      if (flag >= 0) return usualIn(profile, flag, "flag", 1);
      const number = placeOf(attribute.name, ({ form }) => form === "amount");
      return number < 0 ? undefined : usualIn(profile, number, "amount", numbersOf(attribute)[code]);
    },
  };
}
