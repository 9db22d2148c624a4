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

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}

/** The lowest and the highest value of all arrays, passing over NaN. Without any, they are Infinity and -Infinity. */
export function extentOf(...arrays: ArrayLike<number>[]): [lowest: number, highest: number] {
  let lowest = Infinity;
  let highest = -Infinity;
  for (const values of arrays) {
    for (let at = 0; at < values.length; at++) {
      if (values[at] < lowest) lowest = values[at];
      if (values[at] > highest) highest = values[at];
    }
  }
  return [lowest, highest];
}

/** Turns counts stored at `starts[1..]` into the start of each group, in place. */
export function accumulate(starts: Int32Array): Int32Array {
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  return starts;
}

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

/** The places of the values, the highest first, and equal ones in their order. None may be NaN. */
export function ranked(values: Float64Array): Int32Array {
  // A radix sort takes linear time. The keys are the values' bits, turned so that they fall as the values rise.
  const words = fallingWords(values);
  let [places, spare] = [range(values.length), range(values.length)];
  for (const half of [0, 1]) {
    let [keys, spareKeys] = [halvesAt(words, places, half), new Int32Array(values.length)] as Int32Array[];
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      const starts = digitStarts(shift, keys);
      // Times, for one, all have the same first and last digits.
      if (starts.every((start) => start === 0 || start === keys.length)) continue;
      sortByDigit(shift, starts, keys, places, spareKeys, spare);
      [places, spare, keys, spareKeys] = [spare, places, spareKeys, keys];
    }
  }
  return places;
}

// The loops of `ranked` are functions of their own, so that each is compiled once and not again at every pass.
function fallingWords(values: Float64Array): Int32Array {
  const words = new Int32Array(values.slice().buffer);
  for (let low = 0; low < words.length; low += 2) {
    if (values[low >> 1] === 0) words[low + 1] = 0;
    if (words[low + 1] < 0) continue;
    words[low] = ~words[low];
    words[low + 1] ^= 0x7fffffff;
  }
  return words;
}

function halvesAt(words: Int32Array, places: Int32Array, half: number): Int32Array {
  const halves = new Int32Array(places.length);
  for (let at = 0; at < halves.length; at++) halves[at] = words[2 * places[at] + half];
  return halves;
}

function digitStarts(shift: number, keys: Int32Array): Int32Array {
  const counts = new Int32Array(DIGITS + 1);
  for (let at = 0; at < keys.length; at++) counts[((keys[at] >>> shift) & (DIGITS - 1)) + 1]++;
  return accumulate(counts);
}

function sortByDigit(
  shift: number,
  next: Int32Array,
  keys: Int32Array,
  places: Int32Array,
  toKeys: Int32Array,
  toPlaces: Int32Array,
): void {
  for (let at = 0; at < keys.length; at++) {
    const to = next[(keys[at] >>> shift) & (DIGITS - 1)]++;
    toPlaces[to] = places[at];
    toKeys[to] = keys[at];
  }
}

/** The value that would stand at `place` if all were sorted, in linear time. It moves the values, and none may be NaN. */
export function valueAtRank(values: Float32Array | Float64Array, place: number): number {
  for (let low = 0, high = values.length - 1, round = 0; low < high; round++) {
    // An order that defeats the choice of pivots would take quadratic time.
    if (round > 64) return values.sort()[place];
    const pivot = values[place];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const moved = values[left];
      values[left++] = values[right];
      values[right--] = moved;
    }
    if (right < place) low = left;
    if (place < left) high = right;
  }
  return values[place];
}

/** Whole numbers near the weights, with the same running total, so that a weight of 1.5 is in turn 1 and 2. */
export function wholeCopies(weights: Float32Array): Int32Array {
  let owed = 0;
  return Int32Array.from(weights, (weight) => {
    const copies = Math.round(owed + weight);
    owed += weight - copies;
    return copies;
  });
}

/** Up to `most` places below `count`, evenly spread. */
export function spread(count: number, most: number): Int32Array {
  return range(Math.min(count, most)).map((at) => (count <= most ? at : Math.floor((at * count) / most)));
}
