/** What each surprise adds to the log-odds is a line that bends at these sizes, and never falls. */
export const BENDS = [1, 2, 3, 4, 5, 6, 7, 8, 10, 13];
export const SEGMENTS = BENDS.length;

export interface Weights {
  /** For each surprise, the slope from each bend on. */
  readonly slopes: Float32Array;
  /** The log-odds of a case without any surprise. */
  readonly bias: number;
  /** For each surprise and each bend: the odds that it gives a case by itself. */
  readonly breachOdds: Float32Array;
}

export const segmentOf = (surprise: number): number =>
  surprise < 8 ? Math.floor(surprise) - 1 : surprise < 10 ? 7 : surprise < 13 ? 8 : 9;

/** The height of each line at each of its bends. */
export function heightsOf(slopes: ArrayLike<number>): Float64Array {
  const heights = new Float64Array(slopes.length);
  for (let at = 0; at < slopes.length; at++) {
    const segment = at % SEGMENTS;
    if (segment) heights[at] = heights[at - 1] + slopes[at - 1] * (BENDS[segment] - BENDS[segment - 1]);
  }
  return heights;
}

export function contributionOf(slopes: Float32Array, heights: Float64Array, place: number, surprise: number): number {
  if (surprise <= BENDS[0]) return 0;
  const segment = segmentOf(surprise);
  return heights[place * SEGMENTS + segment] + slopes[place * SEGMENTS + segment] * (surprise - BENDS[segment]);
}
