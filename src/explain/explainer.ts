import type { RaisedFlag } from "../context/flags.ts";
import { checkAmong, checkWhole } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { once } from "../core/once.ts";
import type { Feature } from "../features/feature.ts";
import type { FeatureMatrix } from "../features/rows/matrix.ts";
import { RowReader } from "../features/rows/row-reader.ts";
import { probability } from "../model/calibration.ts";
import { type Model, predictRows, readsInOrder } from "../model/model.ts";
import type { ModelEncoder } from "../model/model-encoder.ts";
import { withFlag } from "../normality/breaches/breach-evidence.ts";
import { type Evidence, evidenceOf } from "../normality/evidence.ts";
import { profileAt, profiledLength } from "../normality/profiles/prefix-profiles.ts";
import type { Profile } from "../normality/profiles/profile.ts";
import { usualIn } from "../normality/profiles/usual.ts";
import { evidenceText } from "../normality/wording.ts";
import { type Surprised, withBreaches } from "./breaches.ts";
import { type Attribution, exactAttribution, isAdditive } from "./exact.ts";
import { limeAttribution } from "./lime.ts";

const METHODS = ["exact", "lime"] as const;
export type Method = (typeof METHODS)[number];

export interface Weighed extends Attribution {
  readonly score: number;
  /** The case's features. For a model that reads in order, the last value other than 0 that each had. */
  readonly values: Float32Array;
  /** The normal cases that it was compared with. */
  readonly profile: Profile;
  /** Its breaks of habit. Their contributions come after those of the features, and then that of all slighter surprises. */
  readonly breaches?: readonly Evidence[];
  /** What the earlier cases have said of it. */
  readonly flags?: readonly RaisedFlag[];
}

/** Weighs the features of cases under one model. Making it is the costly part. */
export class Explainer {
  readonly method: Method;
  readonly features: readonly Feature[];
  readonly model: Model;
  readonly #exact?: (profile: Profile) => (row: Float32Array) => Attribution;
  /** By prefix length, made when a case first needs them. */
  readonly #normals = new Map<number, { profile: Profile; exact?: (row: Float32Array) => Attribution }>();
  readonly #samples: number;
  /** The first flag of each attribute with two values. "Urgent is true" and "Urgent is not false" are one reason. */
  readonly #eitherOr: readonly number[];

  constructor(
    model: Model,
    features: readonly Feature[],
    method: Method = isAdditive(model) ? "exact" : "lime",
    samples = 5000,
  ) {
    checkAmong("method", method, METHODS);
    if (method === "exact" && !isAdditive(model)) {
      throw new InputError(
        "method-unfit-for-learner",
        said`${option("method", method)} does not work for ${option("learner", model.learner)}. Use ${option("method", "lime")}.`,
        { method, learner: model.learner },
      );
    }
    checkWhole("samples", samples, 100, 100_000);
    this.method = model.parts.length ? method : "exact";
    this.features = features;
    this.model = model;
    this.#samples = samples;
    const twoValued = new Map(
      model.plan.attributes.flatMap(({ name, values }) => (values?.length === 2 ? [[name, values[0]]] : [])),
    );
    this.#eitherOr = [...features.keys()].filter((at) => {
      const { attribute = "", form, value } = features[at];
      return form === "flag" && value !== undefined && twoValued.get(attribute) === value;
    });
    if (this.method === "exact") this.#exact = exactAttribution(model);
  }

  /** For a case of a log after its first `prefix` events. */
  weighCase(encoder: ModelEncoder, caseIndex: number, prefix: number): Weighed {
    const [cases, lengths] = [Int32Array.of(caseIndex), Int32Array.of(prefix)];
    const inOrder = readsInOrder(this.model) && prefix > 0;
    const rows = inOrder ? encoder.prefixes(cases, lengths) : encoder.wholeCases(cases, lengths);
    const { unusualness } = encoder;
    unusualness?.walk(caseIndex, prefix);
    const seen = unusualness?.seenCase(caseIndex, prefix);
    const surprised = unusualness && seen && { unusualness, surprises: unusualness.current(), seen };
    return this.weigh(rows, prefix, surprised, encoder.flagsIn(caseIndex, prefix));
  }

  /** For a matrix of one case after `prefix` events: one row or, if the model reads in order, a row for each event. */
  weigh(caseRows: FeatureMatrix, prefix: number, surprised?: Surprised, flags?: readonly RaisedFlag[]): Weighed {
    const { model } = this;
    const values = readsInOrder(model) ? latestNonZero(caseRows) : new RowReader(caseRows).dense(0);
    const { profile, exact } = once(this.#normals, profiledLength(model, prefix), () => {
      const normal = profileAt(model, prefix);
      return { profile: normal, exact: this.#exact?.(normal) };
    });
    const attribution = exact?.(values) ?? limeAttribution(model, profile, this.features, caseRows, this.#samples);
    const { contributions } = attribution;
    for (const first of this.#eitherOr) {
      if (values[first] + values[first + 1] !== 1) continue;
      const [holds, other] = values[first] ? [first, first + 1] : [first + 1, first];
      contributions[holds] += contributions[other];
      contributions[other] = 0;
    }
    const margin = predictRows(model, caseRows).margins.at(-1) ?? 0;
    const whole = surprised ? withBreaches(model, attribution, margin, surprised) : { ...attribution, margin };
    if (flags?.length) this.#joinFlags(whole);
    return { ...whole, values, profile, flags, score: probability(model.calibration, whole.margin) };
  }

  /** A flag that is both a feature and a break of habit is one reason. */
  #joinFlags({ contributions, breaches = [] }: Pick<Weighed, "contributions" | "breaches">): void {
    for (const [at, { key }] of breaches.entries()) {
      const feature = this.features.findIndex(({ family, measure }) => family === "context" && measure === key.measure);
      if (feature < 0) continue;
      contributions[this.features.length + at] += contributions[feature];
      contributions[feature] = 0;
    }
  }

  /** The features that contribute most, in either direction. */
  strongest({ contributions, breaches }: Weighed, most: number): number[] {
    const kept: number[] = [];
    let least = 1e-6;
    for (let feature = 0; feature < contributions.length - (breaches ? 1 : 0); feature++) {
      const size = Math.abs(contributions[feature]);
      if (size <= least) continue;
      let at = Math.min(kept.length, most - 1);
      for (; at > 0 && Math.abs(contributions[kept[at - 1]]) < size; at--) kept[at] = kept[at - 1];
      kept[at] = feature;
      if (kept.length === most) least = Math.abs(contributions[kept[most - 1]]);
    }
    return kept;
  }

  /** Of the strongest features, those that raise the score. The mean and the lowest of one amount count once. */
  raising(weighed: Weighed): number[] {
    const { contributions, values } = weighed;
    const rising = this.strongest(weighed, 20).filter((feature) => contributions[feature] > 0);
    const isSameFact = (a: number, b: number): boolean => {
      if (Math.max(a, b) >= values.length) return false;
      const [{ attribute, form }, other] = [this.features[a], this.features[b]];
      // Small whole numbers are counts, which are equal by chance.
      const isMeasure = form === "amount" && values[a] !== (values[a] & 15);
      return isMeasure && values[a] === values[b] && attribute !== undefined && attribute === other.attribute;
    };
    return rising.filter((feature, at) => !rising.slice(0, at).some((earlier) => isSameFact(feature, earlier)));
  }

  /** The strongest few things that raise the score, in words: what an alarm or an export gives as its reasons. */
  raisingTexts(weighed: Weighed, most: number): string[] {
    return this.raising(weighed)
      .slice(0, most)
      .map((feature) => evidenceText(this.evidence(weighed, feature)));
  }

  evidence({ values, contributions, profile, breaches = [], flags }: Weighed, feature: number): Evidence {
    if (feature >= values.length) return { ...breaches[feature - values.length], weight: contributions[feature] };
    const [key, value] = [this.features[feature], values[feature]];
    const evidence = evidenceOf(key, value, contributions[feature]);
    // To a model that reads in order, every event is the latest one once.
    return readsInOrder(this.model) && key.scope !== "case"
      ? { ...evidence, atSomePoint: true }
      : withFlag({ ...evidence, usual: usualIn(profile, feature, key.form, value) }, this.model.plan, flags);
  }
}

function latestNonZero({ features, feature, value }: FeatureMatrix): Float32Array {
  const values = new Float32Array(features);
  for (let at = 0; at < feature.length; at++) if (value[at]) values[feature[at]] = value[at];
  return values;
}
