/** What a feature is. Code tells features apart by these fields, and never by their words. */
export interface FeatureKey {
  readonly family: string;
  /** What the family measures here, such as "occurs" or "mean". */
  readonly measure: string;
  /** The column that it is made from, if it is not made from activities and times alone. */
  readonly attribute?: string;
  /** The activity or the category's value that it is about. Left out for a rare or new one. */
  readonly value?: string;
  /** The activities that it relates. */
  readonly involves?: readonly string[];
}

export interface FeatureWords {
  /** In the log's own words, such as "times Change Price occurs". */
  readonly name: string;
  /** How its value reads: a count, a yes or no, or any other number. */
  readonly form: "times" | "flag" | "amount";
  /** What a count counts, or what a flag of 0 says. */
  readonly phrase?: string;
  /** For a flag of the latest event: what 1 and 0 say of some event of the case. */
  readonly ofSomeEvent?: readonly [holds: string, denied: string];
}

export interface Feature extends FeatureKey, FeatureWords {
  /**
   * What stands behind its value: the `events` that changed it, the `latest` of those, the `trace` as a whole, or the
   * `case`, which has it before any event.
   */
  readonly scope: "events" | "latest" | "trace" | "case";
}

type Identity = Pick<FeatureKey, "measure" | "value" | "involves">;
export type NewFeature = Identity & FeatureWords;

export function amountFeature(measure: string, name: string): NewFeature {
  return { measure, name, form: "amount" };
}

export function countFeature(identity: Identity, counted: string): NewFeature {
  return { ...identity, name: `times ${counted}`, form: "times", phrase: counted };
}

export function flagFeature(identity: Identity, holds: string, denied: string): NewFeature {
  return { ...identity, name: holds, form: "flag", phrase: denied };
}
