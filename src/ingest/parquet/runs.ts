import { readVarInt } from "hyparquet/src/thrift.js";

/** So many fit in a word at any bit of a byte. They number 33 million values, which is more than a column may have. */
const MOST_BITS = 25;

/**
 * Decodes `count` numbers below `limit`, of `width` bits, from Parquet's mix of repeated and bit-packed runs. The library's decoder
 * takes several times as long, and follows a run for as long as it claims to be.
 */
export function readRuns(bytes: Uint8Array, width: number, count: number, limit = 2): Int32Array {
  // The padding lets the last numbers be read as whole words.
  const padded = new Uint8Array(bytes.length + 8);
  padded.set(bytes);
  const numbers = new Int32Array(count);
  if (width > MOST_BITS || (width ? fillFromRuns(numbers, new DataView(padded.buffer), width) : 0) >= limit)
    throw new Error("a page refers to a value that it lacks");
  return numbers;
}

/** Returns the highest number. */
function fillFromRuns(numbers: Int32Array, view: DataView, width: number): number {
  const reader = { view, offset: 0 };
  const mask = (1 << width) - 1;
  let highest = 0;
  for (let done = 0; done < numbers.length; ) {
    const head = readVarInt(reader);
    const isPacked = (head & 1) === 1;
    const end = Math.min(numbers.length, done + (isPacked ? 8 : 1) * (head >>> 1));
    let at = reader.offset;
    if (isPacked) {
      for (let shift = 0; done < end; shift = (shift + width) & 7) {
        const bits = (view.getInt32(at, true) >> shift) & mask;
        numbers[done++] = bits;
        if (bits > highest) highest = bits;
        at += (shift + width) >> 3;
      }
    } else {
      const repeated = view.getInt32(at, true) & mask;
      while (done < end) numbers[done++] = repeated;
      if (repeated > highest) highest = repeated;
      at += (width + 7) >> 3;
    }
    if (at > view.byteLength - 8) throw new Error("a page is cut short");
    reader.offset = at;
  }
  return highest;
}

/** Whether the first run alone says that `count` numbers of one bit are all 1. */
export function areAllOnes(bytes: Uint8Array, count: number): boolean {
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  return readVarInt(reader) === 2 * count && bytes[reader.offset] === 1;
}
