import { range, withRoom } from "../core/arrays.ts";
import { Random } from "../core/random.ts";
import type { Feature } from "../features/feature.ts";
import { atLastRows, type FeatureMatrix, rowCount } from "../features/rows/matrix.ts";
import { type Model, predictRows, readsInOrder } from "../model/model.ts";
import { normalValue, type Profile } from "../normality/profiles/profile.ts";
import type { Attribution } from "./exact.ts";
import { weightedRidge } from "./ridge.ts";

/** Each neighbour swaps a random share of the features, up to this, and counts for less the more it swaps. */
const MOST_SWAPPED = 0.5;
const KERNEL_WIDTH = 0.35;
const FITTED_FEATURES = 24;
/** A feature that this case lacks is varied only if this share of normal cases has it. */
const WORTH_VARYING = 0.05;
/** Long cases get fewer neighbours from a model that reads every event. */
const MOST_ROWS = 200_000;
const LEAST_SAMPLES = 100;
/** How many evenly spread normal values a swap chooses from. */
const DRAWS = 32;

/**
 * LIME (Ribeiro et al. 2016) for the one case in `caseRows`. Its neighbours have some features swapped for values of
 * normal cases, and a weighted linear model of their log-odds says what keeping each feature is worth.
 */
export function limeAttribution(
  model: Model,
  profile: Profile,
  features: readonly Feature[],
  caseRows: FeatureMatrix,
  wanted: number,
): Attribution {
  const samples = Math.min(wanted, Math.max(LEAST_SAMPLES, Math.floor(MOST_ROWS / rowCount(caseRows))));
  // In a sequence there is no one value to swap, so features of events are switched off at every step instead.
  const isDrawn = (feature: number): boolean => !readsInOrder(model) || features[feature].scope === "case";
  const held = new Set(caseRows.feature);
  const varied = range(caseRows.features).filter(
    (feature) => held.has(feature) || (isDrawn(feature) && profile.present[feature] >= WORTH_VARYING),
  );
  const { neighbours, swapped, shares } = drawNeighbours(
    new Random(model.seed),
    profile,
    caseRows,
    varied,
    isDrawn,
    samples,
  );
  const { slope, intercept } = model.calibration;
  const odds = atLastRows(predictRows(model, neighbours).margins, neighbours).map(
    (margin) => slope * margin + intercept,
  );
  const weights = shares.map((share) => Math.exp(-((share / KERNEL_WIDTH) ** 2)));

  // Swaps are independent given their share, so each feature's pull on the residuals ranks it without a full fit.
  const trend = weightedRidge([shares], odds, weights);
  const pulls = new Float64Array(varied.length);
  for (let sample = 0; sample < samples; sample++) {
    const residual = weights[sample] * (odds[sample] - trend.intercept - trend.coefficients[0] * shares[sample]);
    for (let at = 0; at < varied.length; at++) pulls[at] += residual * swapped[sample * varied.length + at];
  }
  const strongest = [...range(varied.length)]
    .sort((a, b) => Math.abs(pulls[b]) - Math.abs(pulls[a]))
    .slice(0, FITTED_FEATURES);
  const columns = strongest.map((at) => {
    const column = new Float32Array(samples);
    for (let sample = 0; sample < samples; sample++) column[sample] = swapped[sample * varied.length + at];
    return column;
  });
  const { coefficients, fit } = weightedRidge([...columns, shares], odds, weights);
  const contributions = new Float64Array(caseRows.features);
  for (const [column, at] of strongest.entries()) contributions[varied[at]] = -coefficients[column];
  // The first neighbour is the case itself.
  return { baseline: coefficients.reduce((total, coefficient) => total + coefficient, odds[0]), contributions, fit };
}

function drawNeighbours(
  random: Random,
  profile: Profile,
  caseRows: FeatureMatrix,
  varied: Int32Array,
  isDrawn: (feature: number) => boolean,
  samples: number,
) {
  const rows = rowCount(caseRows);
  const draws = Float32Array.from({ length: varied.length * DRAWS }, (_, at) => {
    const feature = varied[Math.floor(at / DRAWS)];
    return isDrawn(feature) ? normalValue(profile, feature, ((at % DRAWS) + 0.5) / DRAWS) : 0;
  });
  const placeOf = caseRows.feature.map((feature) => varied.indexOf(feature));
  const swapped = new Uint8Array(samples * varied.length);
  const shares = Float32Array.from({ length: samples }, (_, sample) => (MOST_SWAPPED * sample) / samples);
  const rowStart = new Int32Array(samples * rows + 1);
  let feature: Int32Array = new Int32Array(samples * (caseRows.feature.length + 16));
  let value: Float32Array = new Float32Array(feature.length);
  let count = 0;
  for (let sample = 0; sample < samples; sample++) {
    feature = withRoom(feature, count + varied.length + caseRows.feature.length);
    value = withRoom(value, feature.length);
    const first = sample * varied.length;
    const limit = shares[sample] * 0x10000;
    // Without branches, which a processor cannot foresee on random bits. The low half decides, and the high half draws.
    for (let at = 0; at < varied.length; at++) {
      const bits = random.seed();
      const swap = Number((bits & 0xffff) < limit);
      swapped[first + at] = swap;
      feature[count] = varied[at];
      value[count] = draws[at * DRAWS + ((bits >>> 16) & (DRAWS - 1))];
      count += swap & Number(value[count] !== 0);
    }
    for (let row = 0; row < rows; row++) {
      for (let at = caseRows.rowStart[row]; at < caseRows.rowStart[row + 1]; at++) {
        feature[count] = caseRows.feature[at];
        value[count] = caseRows.value[at];
        count += 1 - swapped[first + placeOf[at]];
      }
      rowStart[sample * rows + row + 1] = count;
    }
  }
  const caseStart = range(samples + 1).map((sample) => sample * rows);
  const neighbours = {
    features: caseRows.features,
    caseStart,
    rowStart,
    feature: feature.subarray(0, count),
    value: value.subarray(0, count),
  };
  return { neighbours, swapped, shares };
}
