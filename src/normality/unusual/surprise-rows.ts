import { BENDS, heightsOf, SEGMENTS, segmentOf } from "./weights.ts";

/** A row is of a damaged copy, or of a real case, which may be damaged too. */
export const Origin = { damaged: 0, real: 1 } as const;

/** The surprises of many cases, each as its segment and how far it reaches into that. */
export class SurpriseRows {
  readonly surprises: number;
  readonly values: Float64Array[] = [];
  readonly origins: number[] = [];
  readonly starts: number[] = [0];
  readonly segments: number[] = [];
  readonly reaches: number[] = [];

  constructor(surprises: number) {
    this.surprises = surprises;
  }

  add(values: Float64Array, origin: number): void {
    for (let place = 0; place < this.surprises; place++) {
      if (values[place] <= BENDS[0]) continue;
      const segment = segmentOf(values[place]);
      this.segments.push(place * SEGMENTS + segment);
      this.reaches.push(values[place] - BENDS[segment]);
    }
    this.values.push(values.slice(0, this.surprises));
    this.origins.push(origin);
    this.starts.push(this.segments.length);
  }
}

/** Without the bias. */
export function marginsOf({ origins, starts, segments, reaches }: SurpriseRows, slopes: Float32Array): Float64Array {
  const heights = heightsOf(slopes);
  return Float64Array.from(origins, (_, row) => {
    let margin = 0;
    for (let at = starts[row]; at < starts[row + 1]; at++)
      margin += heights[segments[at]] + slopes[segments[at]] * reaches[at];
    return margin;
  });
}
