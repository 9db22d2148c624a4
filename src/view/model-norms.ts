import { amount, percent } from "../core/words.ts";
import type { Feature } from "../features/feature.ts";
import { categoryOf } from "../log/values.ts";
import type { Model } from "../model/model.ts";
import { profileAt } from "../model/prefix-profiles.ts";
import { normalValue } from "../normality/profile.ts";
import type { Norms } from "./case-view.ts";

const RARE = 0.002;

/** What is typical of the case attributes in a model's training cases, for when their log is not at hand. */
export function modelNorms(model: Model, features: readonly Feature[], prefix: number): Norms {
  const profile = profileAt(model, prefix);
  const placeOf = (column: string, isWanted: (feature: Feature) => boolean): number =>
    features.findIndex((feature) => feature.scope === "case" && feature.attribute === column && isWanted(feature));
  return {
    attribute({ name, texts }, code) {
      const flag = placeOf(name, ({ value }) => value === categoryOf(texts[code]));
      if (flag >= 0)
        return { typical: `${percent(profile.present[flag])} of normal cases`, unusual: profile.present[flag] < RARE };
      const number = placeOf(name, ({ form }) => form === "amount");
      return number < 0
        ? undefined
        : { typical: `median ${amount(normalValue(profile, number, 0.5))}`, unusual: false };
    },
  };
}
