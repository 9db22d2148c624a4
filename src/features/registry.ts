import * as all from "./families/all.ts";
import type { FeatureFamily } from "./family.ts";

export type Family = (typeof all)[keyof typeof all]["name"];

export const FEATURE_FAMILIES: readonly FeatureFamily<Family>[] = Object.values(all).sort(
  (a, b) => a.position - b.position,
);

export const FAMILIES: readonly Family[] = FEATURE_FAMILIES.map(({ name }) => name);

export const readsOpenCases = (name: Family): boolean => !!familyNamed(name).reads?.includes("open cases");

/** Those that a learner reads unless it, or the user, names others. */
export const USUAL_FAMILIES: readonly Family[] = FAMILIES.filter(
  (name) => !familyNamed(name).learnsFromLabels && !readsOpenCases(name),
);

export function familyNamed(wanted: string): FeatureFamily {
  const found = FEATURE_FAMILIES.find(({ name }) => name === wanted);
  if (!found) throw new Error(`No feature family is named ${wanted}.`);
  return found;
}
