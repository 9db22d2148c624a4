export type NumberArray = Int8Array | Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** `array` itself if it has `length` slots, or else a copy with at least twice the room. */
export function withRoom<T extends NumberArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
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

/** The places of the `most` highest values, highest first, and equal ones in their order. */
export function highest(values: Float64Array, most: number): Int32Array {
  const least = values.toSorted()[Math.max(0, values.length - most)];
  return range(values.length)
    .filter((at) => values[at] >= least)
    .sort((a, b) => values[b] - values[a] || a - b)
    .subarray(0, most);
}

/** Up to `most` places below `count`, evenly spread. */
export function spread(count: number, most: number): Int32Array {
  return range(Math.min(count, most)).map((at) => (count <= most ? at : Math.floor((at * count) / most)));
}
