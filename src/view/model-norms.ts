import { amount, percent } from "../core/words.ts";
import { type Feature, isFlag } from "../features/family.ts";
import { bareName } from "../log/log.ts";
import { categoryOf } from "../log/values.ts";
import type { Model } from "../model/model.ts";
import { profileAt } from "../model/prefix-profiles.ts";
import { normalValue } from "../model/profile.ts";
import type { Norms } from "./case-view.ts";

const RARE = 0.002;

/** What is typical of the case attributes in a model's training cases, for when their log is not at hand. */
export function modelNorms(model: Model, features: readonly Feature[], prefix: number): Norms {
  const profile = profileAt(model, prefix);
  return {
    attribute({ name, texts }, code) {
      const placeOf = (wanted: string): number =>
        features.findIndex(
          (feature) => feature.family === "case" && feature.attribute === name && feature.name === wanted,
        );
      const flag = placeOf(isFlag(bareName(name), categoryOf(texts[code])).name);
      if (flag >= 0)
        return { typical: `${percent(profile.present[flag])} of normal cases`, unusual: profile.present[flag] < RARE };
      const number = placeOf(bareName(name));
      return number < 0
        ? undefined
        : { typical: `median ${amount(normalValue(profile, number, 0.5))}`, unusual: false };
    },
  };
}
