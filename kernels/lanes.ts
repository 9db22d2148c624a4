// Functions of four floats at once, accurate to a few units in the last place.

// V8 rebuilds a literal vector with several instructions at each use, but spreads a float from memory with one.
const ONE = memory.data<f32>([1]);
const TWO = memory.data<f32>([2]);
const LOWEST_EXPONENT = memory.data<f32>([-40]);
const LOG2_E = memory.data<f32>([<f32>Math.LOG2E]);
/** Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits. */
const ROUNDER = memory.data<f32>([12582912]);
/** -ln 2 in two parts, of which the first has few enough bits for its products to be exact. */
const MINUS_LN2 = memory.data<f32>([-0.693359375, 2.1219444e-4]);
const EXP_SERIES = memory.data<f32>([1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5]);
const ATANH_SERIES = memory.data<f32>([2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3]);
const LANE_MASKS = memory.data<i32>([-1, -1, -1, -1, 0, 0, 0, 0]);

function constant(table: usize, index: i32 = 0): v128 {
  return v128.load32_splat(table + ((<usize>index) << 2));
}

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

export function ones(): v128 {
  return constant(ONE);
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
  return v128.load(LANE_MASKS + ((<usize>max(0, 4 + index - count)) << 2));
}

/** exp(-|x|), as 2^k times a polynomial in the remainder. It levels off at exp(-40), well clear of subnormals. */
export function decay(x: v128): v128 {
  const y = f32x4.pmax(f32x4.neg(f32x4.abs(x)), constant(LOWEST_EXPONENT));
  const shifted = mulAdd(y, constant(LOG2_E), constant(ROUNDER));
  const k = f32x4.sub(shifted, constant(ROUNDER));
  const r = mulAdd(k, constant(MINUS_LN2, 1), mulAdd(k, constant(MINUS_LN2), y));
  // Estrin's scheme: the terms pair up, so that they need not wait for each other.
  const r2 = f32x4.mul(r, r);
  const high = mulAdd(r2, constant(EXP_SERIES), mulAdd(r, constant(EXP_SERIES, 1), constant(EXP_SERIES, 2)));
  const middle = mulAdd(r, constant(EXP_SERIES, 3), constant(EXP_SERIES, 4));
  const series = mulAdd(r2, mulAdd(r2, high, middle), f32x4.add(r, ones()));
  return i32x4.add(series, i32x4.shl(shifted, 23));
}

/** log(1 + u) for u from 0 to 1, as 2 atanh(u / (2 + u)). */
export function log1p(u: v128): v128 {
  const s = f32x4.div(u, f32x4.add(u, constant(TWO)));
  const s2 = f32x4.mul(s, s);
  const s4 = f32x4.mul(s2, s2);
  const high = mulAdd(s2, constant(ATANH_SERIES), constant(ATANH_SERIES, 1));
  const middle = mulAdd(s2, constant(ATANH_SERIES, 2), constant(ATANH_SERIES, 3));
  const low = mulAdd(s2, constant(ATANH_SERIES, 4), constant(ATANH_SERIES, 5));
  return f32x4.mul(s, mulAdd(s2, mulAdd(s4, mulAdd(s4, high, middle), low), constant(TWO)));
}

export function sigmoid(x: v128): v128 {
  const e = decay(x);
  return f32x4.div(v128.bitselect(e, ones(), i32x4.shr_s(x, 31)), f32x4.add(ones(), e));
}

export function tanh(x: v128): v128 {
  const e = decay(f32x4.add(x, x));
  const size = f32x4.div(f32x4.sub(ones(), e), f32x4.add(ones(), e));
  return v128.or(size, v128.xor(x, f32x4.abs(x)));
}

/** 1 - y * y: the slope of tanh where it gives y. */
export function tanhSlope(y: v128): v128 {
  return f32x4.sub(ones(), f32x4.mul(y, y));
}

/** y * (1 - y): the slope of the sigmoid where it gives y. */
export function sigmoidSlope(y: v128): v128 {
  return f32x4.mul(y, f32x4.sub(ones(), y));
}
