import type { ZodRawShape } from "zod";
import type { Message } from "../core/messages.ts";
import type { StoredForms } from "../core/stored-forms.ts";
import type { Feature } from "../features/feature.ts";
import type { FeatureMatrix } from "../features/rows/matrix.ts";
import type { Targets } from "./targets.ts";

/** What a fit leaves behind: plain data from which each row's margin follows. */
export interface Predictor {
  readonly kind: string;
}

/** The rows in the form that an algorithm works on. Those of case `c` start at `caseStart[c]`. */
export interface PreparedRows {
  readonly caseStart: Int32Array;
}

/** One fit, as plain data. Its result follows from this alone, so it is the same wherever it runs. */
export interface FitJob<Data = PreparedRows, Settings = unknown> {
  readonly kind: string;
  /** Many jobs share one. */
  readonly data: Data;
  readonly settings: Settings;
  readonly targets: Targets;
  readonly seed: number;
}

export interface Fit<Fitted = Predictor> {
  readonly predictor: Fitted;
  /** The log-odds of every row of weight 0, and maybe of the others. */
  readonly margins: Float32Array;
  readonly notices?: readonly Message[];
}

export interface Prediction {
  readonly margins: Float32Array;
  /** The margins of each member, if the predictor keeps several apart. */
  readonly members?: readonly Float32Array[];
}

/** The mean of `of` over a feature's values in normal cases. */
export type NormalMean = (feature: number, of: (value: number) => number) => number;

/** A predictor's margin, split into that of a normal case and what each feature of a row adds. */
export interface Attributor {
  readonly baseline: number;
  addTo(contributions: Float64Array, row: Float32Array): void;
}

/** One way to fit numbers, and to predict, explain and store what was fitted. */
export interface Algorithm<
  Data extends PreparedRows = PreparedRows,
  Settings = unknown,
  Fitted extends Predictor = Predictor,
> {
  readonly kind: Fitted["kind"];
  prepare(matrix: FeatureMatrix, features: readonly Feature[], settings: Settings): Data;
  fit(job: FitJob<Data, Settings>, onDone?: (share: number) => void): Fit<Fitted>;
  predict(predictor: Fitted, matrix: FeatureMatrix): Prediction;
  /** One predictor whose margin is the mean of the members'. With it, training fits one member for each fold. */
  mean?(members: readonly Fitted[]): Fitted;
  /** Exact contributions to `scale` times the margin. Without it, explanations use LIME. */
  attribution?(predictor: Fitted, scale: number): (normalMean: NormalMean) => Attributor;
  /** For a learner that reads in order: a new case's memory, and the margins after one more row for each of some cases. */
  newMemory?(): Float32Array;
  advance?(predictor: Fitted, memories: readonly Float32Array[], matrix: FeatureMatrix): Float32Array;
  /** The schema of each field of the predictor but `kind`. */
  stored(forms: StoredForms): ZodRawShape;
  /** Whether a stored predictor's sizes and indices suit so many features. Kernels check no bounds themselves. */
  fits(predictor: Fitted, features: number): boolean;
}
