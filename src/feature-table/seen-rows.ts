import type { LogEncoder } from "../features/rows/matrix.ts";
import type { LogUnusualness } from "../normality/unusual/unusualness.ts";

/** Some cases of a log, with their lengths. Each has one row, or one after each of its events. */
export interface CaseBatch {
  readonly cases: Int32Array;
  readonly lengths: Int32Array;
  readonly everyPrefix: boolean;
}

/** What a model sees of one row. The arrays are overwritten by the next row. */
export interface SeenRow {
  readonly caseIndex: number;
  readonly prefix: number;
  readonly values: Float32Array;
  /** Empty without `unusualness`. */
  readonly surprises: Float64Array;
}

export function* seenRows(
  encoder: LogEncoder,
  unusualness: LogUnusualness | undefined,
  batch: CaseBatch,
): Generator<SeenRow> {
  const { cases, lengths, everyPrefix } = batch;
  const matrix = everyPrefix ? encoder.prefixes(cases, lengths) : encoder.wholeCases(cases, lengths);
  const { caseStart, rowStart, feature, value } = matrix;
  const values = new Float32Array(matrix.features);
  const surprises = new Float64Array(unusualness?.count ?? 0);
  const allSurprises = unusualness ? surprisesOf(unusualness, batch, caseStart[cases.length]) : surprises;
  for (let at = 0; at < cases.length; at++) {
    values.fill(0);
    for (let row = caseStart[at]; row < caseStart[at + 1]; row++) {
      for (let change = rowStart[row]; change < rowStart[row + 1]; change++) values[feature[change]] = value[change];
      for (let place = 0; place < surprises.length; place++)
        surprises[place] = allSurprises[row * surprises.length + place];
      yield { caseIndex: cases[at], prefix: everyPrefix ? row - caseStart[at] + 1 : lengths[at], values, surprises };
    }
  }
}

/** Those of each row, one row after the other. */
function surprisesOf(
  unusualness: LogUnusualness,
  { cases, lengths, everyPrefix }: CaseBatch,
  rows: number,
): Float64Array {
  const { count } = unusualness;
  const all = new Float64Array(rows * count);
  let row = 0;
  const note = (): void => all.set(unusualness.current().subarray(0, count), count * row++);
  for (let at = 0; at < cases.length; at++) {
    unusualness.walk(cases[at], lengths[at], everyPrefix ? note : undefined);
    if (!everyPrefix) note();
  }
  return all;
}
