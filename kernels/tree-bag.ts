// Draws the cases that shape a tree. src/learners/trees/boosting.ts says why it thins them.
import { all } from "./lanes";
import { float, int, setFloat } from "./memory";
import { addStretch, setBytes } from "./row-sets";

let count: i32;
let cases: usize;
let caseStart: usize;
let pulls: usize;
let gradients: usize;
let curvatures: usize;

/** `candidates` lists the cases that may be drawn, and `scratch` has a float for each. */
export function setUpBag(
  candidateCount: i32,
  candidates: usize,
  caseStarts: usize,
  scratch: usize,
  rowGradients: usize,
  rowCurvatures: usize,
): void {
  count = candidateCount;
  cases = candidates;
  caseStart = caseStarts;
  pulls = scratch;
  gradients = rowGradients;
  curvatures = rowCurvatures;
}

/** Works out each case's pull, the sum of its rows' gradients or curvatures, whichever are larger. */
export function weighCases(): void {
  for (let at = 0; at < count; at++) {
    const end = int(caseStart, int(cases, at) + 1);
    let pull = all(0);
    // The vector maximum has no branch, unlike the plain one.
    for (let row = int(caseStart, int(cases, at)); row < end; row++)
      pull = f32x4.add(pull, f32x4.pmax(all(abs(float(gradients, row))), all(float(curvatures, row))));
    setFloat(pulls, at, f32x4.extract_lane(pull, 0));
  }
}

/** Fills `bag` with `share` of the cases. One with under `fullPull` is drawn that much less often, and scaled up. */
export function drawBag(bag: usize, share: f32, fullPull: f32, seed: u32): void {
  memory.fill(bag, 0, setBytes);
  let random = seed;
  for (let at = 0; at < count; at++) {
    random = random * 1664525 + 1013904223;
    const draw = <f32>(<i32>(random >>> 1)) * (1.0 / 2147483648.0);
    const pull = float(pulls, at);
    if (draw * fullPull > share * pull || draw >= share) continue;
    const first = int(caseStart, int(cases, at));
    const end = int(caseStart, int(cases, at) + 1);
    for (let row = first; row < end; row += 64) addStretch(bag, row, min(64, end - row));
    for (let row = first; row < end && pull < fullPull && pull > 0; row++) {
      setFloat(gradients, row, (float(gradients, row) / pull) * fullPull);
      setFloat(curvatures, row, (float(curvatures, row) / pull) * fullPull);
    }
  }
}
