// Finds the best split in a histogram of gradient pairs.
import { int, long, setInt, setLong } from "./memory";

let featureCount: i32;
let featuresTried: i32;
let slotStart: usize;
let zeroSlot: usize;
let featureOrder: usize;
let randomState: u32;
let gradientUnit: f32;
let curvatureUnit: f32;
let ridge: f32;
let leastWeight: f32;

/** The split that `findSplit` found: rows above `bestSlot` go right. */
export let bestFeature: i32;
export let bestSlot: i32;
export let bestLeft: i64;

export function setUpFeatures(count: i32, tried: i32, starts: usize, zeros: usize, order: usize): void {
  featureCount = count;
  featuresTried = tried;
  slotStart = starts;
  zeroSlot = zeros;
  featureOrder = order;
}

export function setUpRegularisation(l2: f32, leastCurvature: f32): void {
  ridge = l2;
  leastWeight = leastCurvature;
}

/** The units are what one step of each half of a pair stands for. */
export function startTree(seed: u32, perGradient: f32, perCurvature: f32): void {
  randomState = seed | 1;
  gradientUnit = perGradient;
  curvatureUnit = perCurvature;
}

export function canSplit(total: i64): bool {
  return <f32>(<i32>total) * curvatureUnit >= 2 * leastWeight;
}

/** The Newton step for rows whose pairs sum to `total`. It is capped, since it overshoots where curvature is tiny. */
export function leafValue(total: i64): f32 {
  const step = (-(<f32>(<i32>(total >> 32))) * gradientUnit) / (<f32>(<i32>total) * curvatureUnit + ridge);
  return max<f32>(-12, min<f32>(12, step));
}

function merit(total: i64, l2: f32): f32 {
  const gradient = <f32>(<i32>(total >> 32));
  return (gradient * gradient) / (<f32>(<i32>total) + l2);
}

/** Tries a fresh random subset of the features, and says whether any split gains. */
export function findSplit(histogram: usize, total: i64): bool {
  const l2 = ridge / curvatureUnit;
  const least = max(1, <i32>min<f32>(leastWeight / curvatureUnit, 1e9));
  const most = <i32>total - least;
  let best = merit(total, l2) * 1.00001;
  let random = randomState;
  bestSlot = -1;
  for (let tried = 0; tried < featuresTried; tried++) {
    random = random * 1664525 + 1013904223;
    const other = tried + <i32>((<u64>random * <u64>(featureCount - tried)) >>> 32);
    const feature = int(featureOrder, other);
    setInt(featureOrder, other, int(featureOrder, tried));
    setInt(featureOrder, tried, feature);

    const first = int(slotStart, feature);
    const last = int(slotStart, feature + 1) - 1;
    const zero = int(zeroSlot, feature);
    let nonZero: i64 = 0;
    for (let slot = first; slot <= last; slot++) nonZero += long(histogram, slot);
    if (<i32>nonZero < least) continue;
    setLong(histogram, zero, total - nonZero);
    let left: i64 = 0;
    for (let slot = first; slot < last; slot++) {
      left += long(histogram, slot);
      if (<i32>left > most) break;
      if (<i32>left < least) continue;
      const gain = merit(left, l2) + merit(total - left, l2);
      if (gain > best) {
        best = gain;
        bestFeature = feature;
        bestSlot = slot;
        bestLeft = left;
      }
    }
    setLong(histogram, zero, 0);
  }
  randomState = random;
  return bestSlot >= 0;
}
