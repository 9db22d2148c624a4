// Typed access to the arrays that the caller laid out. The optimiser inlines all of these.

export function int(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((<usize>index) << 2), value);
}

export function float(array: usize, index: i32): f32 {
  return load<f32>(array + ((<usize>index) << 2));
}

export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + ((<usize>index) << 2), value);
}

export function long(array: usize, index: i32): i64 {
  return load<i64>(array + ((<usize>index) << 3));
}

export function setLong(array: usize, index: i32, value: i64): void {
  store<i64>(array + ((<usize>index) << 3), value);
}

/** Four floats from `index` on. Every array is padded, so the last four may reach past its end. */
export function four(array: usize, index: i32): v128 {
  return v128.load(array + ((<usize>index) << 2));
}

export function setFour(array: usize, index: i32, value: v128): void {
  v128.store(array + ((<usize>index) << 2), value);
}
