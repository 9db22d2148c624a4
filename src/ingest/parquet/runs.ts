import { readVarInt } from "hyparquet/src/thrift.js";

/**
 * Decodes `count` numbers of `width` bits from Parquet's mix of repeated and bit-packed runs. The library's decoder
 * takes several times as long, and follows a run for as long as it claims to be.
 */
export function readRuns(bytes: Uint8Array, width: number, count: number): Int32Array {
  const numbers = new Int32Array(count);
  if (width === 0) return numbers;
  if (width > 32) throw new Error("a page has numbers of over 32 bits");
  // The padding lets the last numbers be read as whole words.
  const padded = new Uint8Array(bytes.length + 8);
  padded.set(bytes);
  const reader = { view: new DataView(padded.buffer), offset: 0 };
  const mask = 2 ** width - 1;
  for (let done = 0; done < count; ) {
    const head = readVarInt(reader) >>> 0;
    const end = Math.min(count, done + (head & 1 ? 8 : 1) * (head >>> 1));
    if (reader.offset + (head & 1 ? ((end - done) * width) / 8 : 1) > bytes.length)
      throw new Error("a page is cut short");
    if (head & 1) unpack(reader.view, reader.offset, width, numbers, done, end);
    else numbers.fill(reader.view.getInt32(reader.offset, true) & mask, done, end);
    reader.offset += head & 1 ? (head >>> 1) * width : (width + 7) >> 3;
    done = end;
  }
  return numbers;
}

function unpack(view: DataView, at: number, width: number, numbers: Int32Array, from: number, to: number): void {
  const mask = -1 >>> (32 - width);
  for (let place = from, shift = 0; place < to; place++) {
    let bits = view.getInt32(at, true) >>> shift;
    if (shift + width > 32) bits |= view.getUint8(at + 4) << (32 - shift);
    numbers[place] = bits & mask;
    at += (shift + width) >> 3;
    shift = (shift + width) & 7;
  }
}
