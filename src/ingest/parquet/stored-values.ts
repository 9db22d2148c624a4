import { readPlain } from "hyparquet/src/plain.js";
import type { SchemaElement } from "hyparquet/src/types.js";

/** Values of bytes, each given by a pair in `bounds` of where it starts and ends. */
export interface ByteValues {
  readonly bytes: Buffer;
  readonly bounds: Int32Array;
}

/** The values of a page or of a dictionary as they are stored, before their column's type gives them a meaning. */
export type StoredValues = ByteValues | ArrayLike<number | bigint | boolean>;

const SLOT_BITS = 12;

export function countOf(values: StoredValues): number {
  return "bounds" in values ? values.bounds.length / 2 : values.length;
}

export function plainValues(bytes: Buffer, count: number, { type, type_length: length }: SchemaElement): StoredValues {
  if (!(count >= 0 && count <= (type === "BOOLEAN" ? 8 : 1) * bytes.length)) throw new Error("a page is cut short");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const fixed = type === "INT96" ? 12 : type === "FIXED_LEN_BYTE_ARRAY" ? (length ?? 0) : undefined;
  if (fixed === undefined && type !== "BYTE_ARRAY") {
    const size = type === "BOOLEAN" ? 1 / 8 : type === "INT32" || type === "FLOAT" ? 4 : 8;
    if (size * count > bytes.length) throw new Error("a page is cut short");
    return readPlain({ view, offset: 0 }, type ?? "INT32", count, undefined);
  }
  return { bytes, bounds: boundsIn(view, count, fixed) };
}

/** Without a `fixed` length, each value follows its own. */
function boundsIn(view: DataView, count: number, fixed?: number): Int32Array {
  const { byteLength } = view;
  const bounds = new Int32Array(2 * count);
  for (let place = 0, end = 0; place < count; place++) {
    const start = fixed === undefined ? end + 4 : end;
    end = start + (fixed ?? view.getInt32(end, true));
    if (!(end >= start && end <= byteLength)) throw new Error("a page is cut short");
    bounds[2 * place] = start;
    bounds[2 * place + 1] = end;
  }
  return bounds;
}

/** The same form for values that the library has decoded. */
export function storedValues(decoded: ArrayLike<unknown>): StoredValues {
  if (!(decoded[0] instanceof Uint8Array)) return decoded as StoredValues;
  const pieces = Array.from(decoded as ArrayLike<Uint8Array>);
  const bounds = new Int32Array(2 * pieces.length);
  let end = 0;
  for (const [place, { length }] of pieces.entries()) {
    bounds[2 * place] = end;
    end += length;
    bounds[2 * place + 1] = end;
  }
  return { bytes: Buffer.concat(pieces), bounds };
}

/** For each value the place of an equal one before it, or its own. So most that repeat become one cell. */
export function placesOfEquals(values: StoredValues): Int32Array {
  const places = new Int32Array(countOf(values));
  if (!("bounds" in values)) {
    for (let at = 1; at < places.length; at++) places[at] = values[at] === values[at - 1] ? places[at - 1] : at;
    return places;
  }
  const { bytes, bounds } = values;
  const latest = new Int32Array(1 << SLOT_BITS);
  for (let place = 0; place < places.length; place++) {
    const start = bounds[2 * place];
    const length = bounds[2 * place + 1] - start;
    let hash = length;
    for (let at = 0; at < length; at++) hash = Math.imul(hash ^ bytes[start + at], 0x9e3779b1);
    const slot = hash >>> (32 - SLOT_BITS);
    const from = bounds[2 * latest[slot]];
    let same = bounds[2 * latest[slot] + 1] - from === length ? 0 : length + 1;
    while (same < length && bytes[from + same] === bytes[start + same]) same++;
    if (same !== length) latest[slot] = place;
    places[place] = latest[slot];
  }
  return places;
}
