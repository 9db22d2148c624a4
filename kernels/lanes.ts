// Functions of four floats at once, accurate to a few units in the last place.

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** a * b + c */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

export function sumOfLanes(x: v128): f32 {
  return f32x4.extract_lane(x, 0) + f32x4.extract_lane(x, 1) + f32x4.extract_lane(x, 2) + f32x4.extract_lane(x, 3);
}

/** Ones in the lanes that lie before `count`, for a vector that starts at `index`. */
export function lanesBefore(index: i32, count: i32): v128 {
  return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - index));
}

/** exp(-|x|), as 2^k times a polynomial in the remainder. It levels off at exp(-40), well clear of subnormals. */
export function decay(x: v128): v128 {
  const y = f32x4.neg(f32x4.pmin(f32x4.abs(x), all(40)));
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits.
  const shifted = mulAdd(y, all(<f32>Math.LOG2E), all(12582912));
  const k = f32x4.sub(shifted, all(12582912));
  const r = mulAdd(k, all(2.1219444e-4), mulAdd(k, all(-0.693359375), y));
  let series = mulAdd(r, all(1.0 / 720), all(1.0 / 120));
  series = mulAdd(r, series, all(1.0 / 24));
  series = mulAdd(r, series, all(1.0 / 6));
  series = mulAdd(r, series, all(0.5));
  series = mulAdd(r, series, all(1));
  series = mulAdd(r, series, all(1));
  return i32x4.add(series, i32x4.shl(shifted, 23));
}

/** log(1 + u) for u from 0 to 1, as 2 atanh(u / (2 + u)). */
export function log1p(u: v128): v128 {
  const s = f32x4.div(u, f32x4.add(u, all(2)));
  const s2 = f32x4.mul(s, s);
  let series = mulAdd(s2, all(2.0 / 13), all(2.0 / 11));
  series = mulAdd(s2, series, all(2.0 / 9));
  series = mulAdd(s2, series, all(2.0 / 7));
  series = mulAdd(s2, series, all(2.0 / 5));
  series = mulAdd(s2, series, all(2.0 / 3));
  return f32x4.mul(s, mulAdd(s2, series, all(2)));
}
