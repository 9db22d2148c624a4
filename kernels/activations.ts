// Functions of each entry alone. They may write up to three entries past `count`.
import { all, mulAdd, tanh, tanhSlope } from "./lanes";
import { four, setFour } from "./memory";

export function tanhForward(count: i32, input: usize, output: usize): void {
  for (let at = 0; at < count; at += 4) setFour(output, at, inline.always(tanh(four(input, at))));
}

export function tanhBackward(count: i32, output: usize, gradient: usize, inputGradient: usize): void {
  for (let at = 0; at < count; at += 4)
    setFour(inputGradient, at, f32x4.mul(four(gradient, at), tanhSlope(four(output, at))));
}

export function multiply(count: i32, a: usize, b: usize, result: usize): void {
  for (let at = 0; at < count; at += 4) setFour(result, at, f32x4.mul(four(a, at), four(b, at)));
}

/** Sets each entry to 0 with chance `rate`, and else to 1 / (1 - rate). `state` is four words of a xorshift generator. */
export function drawDropout(count: i32, rate: f32, state: usize, mask: usize): void {
  const limit = i32x4.splat(<i32>(rate * 16777216));
  const kept = all(1 / (1 - rate));
  let bits = v128.load(state);
  for (let at = 0; at < count; at += 4) {
    bits = v128.xor(bits, i32x4.shl(bits, 13));
    bits = v128.xor(bits, i32x4.shr_u(bits, 17));
    bits = v128.xor(bits, i32x4.shl(bits, 5));
    setFour(mask, at, v128.andnot(kept, i32x4.lt_s(i32x4.shr_u(bits, 8), limit)));
  }
  v128.store(state, bits);
}

/** One step of Adam (Kingma and Ba 2015) with its usual decay rates. It zeroes the gradients for the next batch. */
export function adam(
  count: i32,
  step: i32,
  rate: f32,
  values: usize,
  gradients: usize,
  means: usize,
  squares: usize,
): void {
  const correction = Mathf.sqrt(1 - Mathf.pow(0.999, <f32>step));
  const stepSize = all((-rate * correction) / (1 - Mathf.pow(0.9, <f32>step)));
  const epsilon = all(1e-8 * correction);
  // Derived from an argument, since V8 would rebuild a literal vector in every round of the loop.
  const one = rate / rate;
  const meanPull = all(0.1 * one);
  const squarePull = all(0.001 * one);
  // A floor under the gradient keeps the moments of unused weights from sinking into slow subnormal numbers.
  const floor = all(1e-15 * one);
  const zero = all(one - 1);
  for (let at = 0; at < count; at += 4) {
    const gradient = f32x4.add(four(gradients, at), floor);
    const mean = mulAdd(meanPull, f32x4.sub(gradient, four(means, at)), four(means, at));
    const square = mulAdd(squarePull, f32x4.sub(f32x4.mul(gradient, gradient), four(squares, at)), four(squares, at));
    setFour(means, at, mean);
    setFour(squares, at, square);
    setFour(values, at, mulAdd(stepSize, f32x4.div(mean, f32x4.add(f32x4.sqrt(square), epsilon)), four(values, at)));
    setFour(gradients, at, zero);
  }
}
