export type NumberArray = Int8Array | Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** `array` itself if it has `length` slots, or else a larger copy. Room that is never written takes no memory. */
export function withRoom<T extends NumberArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(Math.max(length, 4 * array.length));
  larger.set(array);
  return larger;
}

/** An array that other threads can read without a copy. */
export function shared<T extends NumberArray>(
  kind: { new (buffer: SharedArrayBuffer): T; BYTES_PER_ELEMENT: number },
  length: number,
): T {
  return new kind(new SharedArrayBuffer(length * kind.BYTES_PER_ELEMENT));
}

/** The items of `array` at the places in `order`. */
export function gathered<T extends NumberArray>(array: T, order: ArrayLike<number>): T {
  const result = new (array.constructor as new (length: number) => T)(order.length);
  for (let at = 0; at < order.length; at++) result[at] = array[order[at]];
  return result;
}

export function range(count: number): Int32Array {
  const result = new Int32Array(count);
  for (let at = 0; at < count; at++) result[at] = at;
  return result;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

/** Turns counts stored at `starts[1..]` into the start of each group, in place. */
export function accumulate(starts: Int32Array): Int32Array {
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  return starts;
}

/** The places of the values, the highest first, and equal ones in their order. None may be NaN. */
export function ranked(values: Float64Array): Int32Array {
  // Sorting numbers and then searching each is several times quicker than sorting places with a comparison.
  const rising = values.toSorted();
  const [places, taken] = [new Int32Array(values.length), new Int32Array(values.length)];
  for (let at = 0; at < values.length; at++) {
    let [low, high] = [0, values.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rising[middle] <= values[at]) low = middle + 1;
      else high = middle;
    }
    const higher = values.length - low;
    places[higher + taken[higher]++] = at;
  }
  return places;
}

/** Up to `most` places below `count`, evenly spread. */
export function spread(count: number, most: number): Int32Array {
  return range(Math.min(count, most)).map((at) => (count <= most ? at : Math.floor((at * count) / most)));
}
