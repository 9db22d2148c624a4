// Sets of rows, one bit for each row. A set has an even number of 64-bit words, and is followed by at least one more.
import { all } from "./lanes";
import { float, four, long, setFloat, setFour, setLong } from "./memory";

export let setBytes: usize;

export function setUpRowSets(bytes: usize): void {
  setBytes = bytes;
}

/** The 64 bits from `row` on. */
export function bitsFrom(rows: usize, row: i32): i64 {
  return (long(rows, row >> 6) >>> row) | ((long(rows, (row >> 6) + 1) << 1) << ~row);
}

/** Adds from 1 to 64 rows. */
export function addStretch(rows: usize, first: i32, count: i32): void {
  const bits = <i64>-1 >>> (64 - count);
  const word = first >> 6;
  setLong(rows, word, long(rows, word) | (bits << first));
  if (count > 1) setLong(rows, word + 1, long(rows, word + 1) | ((bits >>> 1) >>> ~first));
}

/** Moves the rows that `by` has, or with `flip` those that it lacks, from `rows` to `moved`. */
export function moveRows(rows: usize, by: usize, flip: bool, moved: usize): void {
  const flipped = i32x4.splat(-(<i32>flip));
  for (let at: usize = 0; at < setBytes; at += 16) {
    const own = v128.load(rows + at);
    const chosen = v128.xor(v128.load(by + at), flipped);
    v128.store(moved + at, v128.and(own, chosen));
    v128.store(rows + at, v128.andnot(own, chosen));
  }
}

export function countShared(rows: usize, others: usize): i32 {
  let count: i64 = 0;
  for (let at: usize = 0; at < setBytes; at += 8) count += popcnt(load<i64>(rows + at) & load<i64>(others + at));
  return <i32>count;
}

export function addToRows(values: usize, rows: usize, amount: f32): void {
  const lanes = i32x4(1, 2, 4, 8);
  for (let word = 0; word < <i32>(setBytes >> 3); word++) {
    let bits = long(rows, word);
    if (popcnt(bits) < 8) {
      for (; bits; bits &= bits - 1) {
        const row = (word << 6) + <i32>ctz(bits);
        setFloat(values, row, float(values, row) + amount);
      }
    }
    for (let row = word << 6; bits; row += 4, bits >>>= 4) {
      const chosen = i32x4.eq(v128.and(i32x4.splat(<i32>bits), lanes), lanes);
      setFour(values, row, f32x4.add(four(values, row), v128.and(all(amount), chosen)));
    }
  }
}
