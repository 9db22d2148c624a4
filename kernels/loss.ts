import { all, decay, lanesBefore, log1p, ones } from "./lanes";
import { four, setFour } from "./memory";

/**
 * The loss `a * up(p) + b * down(p)` of each row, where p is the sigmoid of its margin. `up` and `down` are -log(p)
 * and -log(1 - p). If `absolute`, they are 1 - p and p, doubled where p is above one half. Fills in the gradient and
 * the curvature by the margin, and writes the totals of the two terms to `risks` as doubles, unless `risks` is 0.
 */
export function lossGradients(
  rows: i32,
  margins: usize,
  costsUp: usize,
  costsDown: usize,
  absolute: bool,
  gradients: usize,
  curvatures: usize,
  risks: usize,
): void {
  let riskUp = f64x2.splat(0);
  let riskDown = f64x2.splat(0);
  for (let row = 0; row < rows; row += 4) {
    const inside = lanesBefore(row, rows);
    const margin = v128.and(four(margins, row), inside);
    const positive = f32x4.gt(margin, all(0));
    let a = v128.and(four(costsUp, row), inside);
    let b = v128.and(four(costsDown, row), inside);
    if (absolute) {
      a = f32x4.add(a, v128.and(a, positive));
      b = f32x4.add(b, v128.and(b, positive));
    }
    const e = decay(margin);
    const larger = f32x4.div(ones(), f32x4.add(ones(), e));
    const smaller = f32x4.mul(e, larger);
    const p = v128.bitselect(larger, smaller, positive);
    const q = v128.bitselect(smaller, larger, positive);
    const slope = f32x4.mul(larger, smaller);
    const gradient = absolute ? f32x4.mul(f32x4.sub(b, a), slope) : f32x4.sub(f32x4.mul(b, p), f32x4.mul(a, q));
    setFour(gradients, row, gradient);
    setFour(curvatures, row, f32x4.mul(f32x4.abs(f32x4.add(a, b)), slope));
    if (!risks) continue;
    const shared = log1p(e);
    const up = absolute ? q : f32x4.add(shared, f32x4.pmax(f32x4.neg(margin), all(0)));
    const down = absolute ? p : f32x4.add(shared, f32x4.pmax(margin, all(0)));
    riskUp = addPairs(riskUp, f32x4.mul(a, up));
    riskDown = addPairs(riskDown, f32x4.mul(b, down));
  }
  if (!risks) return;
  store<f64>(risks, f64x2.extract_lane(riskUp, 0) + f64x2.extract_lane(riskUp, 1));
  store<f64>(risks, f64x2.extract_lane(riskDown, 0) + f64x2.extract_lane(riskDown, 1), 8);
}

function addPairs(total: v128, x: v128): v128 {
  return f64x2.add(total, f64x2.promote_low_f32x4(f32x4.add(x, f32x4.shuffle(x, x, 2, 3, 0, 1))));
}
