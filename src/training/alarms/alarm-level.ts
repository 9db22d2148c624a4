import { extentOf } from "../../core/arrays.ts";
import { percent } from "../../core/words.ts";
import { DAY } from "../../log/time-units.ts";
import { logOdds, probability } from "../../model/calibration.ts";
import type { AlarmLevels, Model } from "../../model/model.ts";
import { type HeldOutCases, type PlayedCase, playCases } from "./alarm-cases.ts";
import { plateauAround } from "./plateau.ts";

type Point = AlarmLevels["curve"][number];

/** The levels that are tried, as margins. One more, above them all, stands for never raising an alarm. */
const GRID = { lowest: -15, step: 0.05, count: 800 };
/** The promise is a quarter of the normal cases. The rest is room for later cases, which differ from those of training. */
const MOST_NORMALS = 0.2;
const STANDARD_ERRORS = 1.65;
/** By so many steps all scores may rise, and the limit still holds. It keeps a level away from a mass of equal scores. */
const SLACK = 3;
/** Evidence has to raise the odds of the base rate by half, in the score or by so many standard errors in the cases. */
const EVIDENCE = 1.5;
const CLEAR_ERRORS = 2.5;
/** What an alarm at the last moment is worth, beside one at the first event. */
const LATE_WORTH = 0.7;
/** In F1, what alarming on all normal cases would cost. So a level that does nearly as well with fewer alarms wins. */
const NORMALS_PENALTY = 0.2;
const NEARLY = 0.05;
/** A model keeps every so many levels, for costs and budgets. */
const CURVE_STEPS = 2;

/** Chooses when a monitor raises an alarm. It is asked at every event, so what counts is each case's highest score. */
export function alarmLevelsOf(model: Model, heldOut: HeldOutCases): AlarmLevels {
  const played = playCases(model, heldOut);
  const total = (of: (one: PlayedCase) => number): number => played.reduce((sum, one) => sum + of(one), 0);
  const [deviants, normals] = [total(({ deviant }) => deviant), total(({ normal }) => normal)];
  const deviantShare = deviants / (deviants + normals);
  const known = played.flatMap(({ inTime, deviant }) => (inTime ? [{ inTime, deviant }] : []));
  const caught = sharesReaching(known.map(({ inTime, deviant }) => [extentOf(inTime)[1], deviant]));
  const worth = sharesReaching(known.flatMap(({ inTime, deviant }) => earlyWorth(inTime, deviant)));
  const normalsAlarmed = sharesReaching(played.map(({ peak, normal }) => [peak, normal]));
  const alarmed = sharesReaching(played.map(({ peak, deviant, normal }) => [peak, deviant + normal]));

  const levelAt = (step: number): number =>
    step < GRID.count
      ? Math.min(1 - Number.EPSILON, probability(model.calibration, GRID.lowest + GRID.step * step))
      : 1;
  const leadInErrors = (step: number): number => {
    const mean = (caught[step] + normalsAlarmed[step]) / 2;
    const error = Math.sqrt(mean * (1 - mean) * (1 / known.length + 1 / (played.length - known.length)));
    return (caught[step] - normalsAlarmed[step]) / error;
  };
  // A cautious calibration flattens the scores, so the held-out cases themselves can also show that a level is evidence.
  const isEvidence = (step: number): boolean => {
    const isShown = caught[step] >= EVIDENCE * normalsAlarmed[step] && leadInErrors(step) > CLEAR_ERRORS;
    return isShown || logOdds(levelAt(step)) >= logOdds(deviantShare) + Math.log(EVIDENCE);
  };
  let lowest = Math.min(GRID.count, lowestSafe(played));
  while (lowest < GRID.count && !isEvidence(lowest)) lowest++;
  const merit = (step: number): number => {
    const f1 = (2 * deviants * worth[step]) / (deviants * (1 + caught[step]) + normals * normalsAlarmed[step]);
    return f1 - NORMALS_PENALTY * normalsAlarmed[step];
  };
  const merits = Array.from({ length: GRID.count }, (_, step) =>
    step >= lowest && leadInErrors(step) > STANDARD_ERRORS ? merit(step) : 0,
  );
  const best = chosenStep(merits, normalsAlarmed);

  const curve = Array.from({ length: Math.floor(GRID.count / CURVE_STEPS) + 1 }, (_, at): Point => {
    const step = at * CURVE_STEPS;
    return [levelAt(step), rounded(caught[step]), rounded(alarmed[step])];
  }).filter((point, at, all) => [all[at - 1], all[at + 1]].some((near) => near && differ(near, point)));
  const [first, last] = extentOf(played.map(({ start }) => start));
  return {
    level: levelAt(best),
    caught: rounded(caught[best]),
    normalsAlarmed: rounded(normalsAlarmed[best]),
    lowest: levelAt(lowest),
    deviantShare,
    casesPerDay: last >= first ? heldOut.set.log.caseIds.length / (1 + (last - first) / DAY) : 0,
    curve,
  };
}

/** The paragraph of the training report. */
export function alarmsInWords({ alarms }: Model): string[] {
  if (!alarms) return [];
  const { level, caught, normalsAlarmed, deviantShare } = alarms;
  if (level === 1)
    return ["A monitor raises no alarm, since no level tells deviants in time and spares three in four normal cases."];
  const right = (caught * deviantShare) / (caught * deviantShare + normalsAlarmed * (1 - deviantShare));
  return [
    `A monitor raises an alarm from a score of ${level.toFixed(level > 0.99 || level < 0.01 ? 4 : 2)}. That catches ` +
      `${percent(caught)} of the deviants before their outcome and alarms on ${percent(normalsAlarmed)} of the normal ` +
      `cases, so ${percent(right)} of these alarms are right (flagging everything: ${percent(deviantShare)}).`,
  ];
}

/** The middle of the levels that do nearly as well as the best, since later cases may score higher or lower. */
function chosenStep(merits: readonly number[], normalsAlarmed: Float64Array): number {
  const best = merits.indexOf(Math.max(...merits));
  if (!(merits[best] > 0)) return GRID.count;
  const [from, to] = plateauAround(merits, best, NEARLY * merits[best]);
  const middle = (from + to) >> 1;
  return normalsAlarmed[middle] > normalsAlarmed[best] + 0.01 ? best : middle;
}

/** The lowest step that keeps the limit, by held-out and by final scores, in all cases and in the latest third. */
function lowestSafe(played: readonly PlayedCase[]): number {
  const normals = played.filter(({ normal }) => normal > 0).sort((a, b) => a.start - b.start || 0);
  const latest = normals.slice(Math.floor((2 * normals.length) / 3));
  const weights = normals.reduce((sum, { normal }) => sum + normal, 0);
  const cases = weights ** 2 / normals.reduce((sum, { normal }) => sum + normal ** 2, 0);
  const withDoubt = (share: number): number =>
    share + STANDARD_ERRORS * Math.sqrt(Math.max(0, share * (1 - share)) / cases);
  const steps = (["peak", "finalPeak"] as const).flatMap((peak) => {
    const sharesOf = (group: readonly PlayedCase[]): Float64Array =>
      sharesReaching(group.map((one) => [one[peak], one.normal]));
    return [sharesOf(normals).map(withDoubt), sharesOf(latest)].map(
      (shares) => shares.findLastIndex((share) => share > MOST_NORMALS) + 1,
    );
  });
  return Math.max(...steps) + SLACK;
}

/** Splits a deviant's weight among its highest scores so far, so that the parts above a level add up to its alarm's worth. */
function earlyWorth(inTime: Float32Array, weight: number): [score: number, weight: number][] {
  let peak = -Infinity;
  const parts = Array.from(inTime, (score): [number, number] => {
    peak = Math.max(peak, score);
    return [peak, (weight * (1 - LATE_WORTH)) / inTime.length];
  });
  return [...parts, [peak, weight * LATE_WORTH]];
}

/** For each step, the share of the weight whose score reaches it. */
function sharesReaching(scores: readonly (readonly [score: number, weight: number])[]): Float64Array {
  const reaching = new Float64Array(GRID.count + 1);
  let total = 0;
  for (const [score, weight] of scores) {
    total += weight;
    if (score >= GRID.lowest) reaching[Math.min(GRID.count - 1, stepOf(score))] += weight;
  }
  for (let step = GRID.count - 1; step >= 0; step--) reaching[step] += reaching[step + 1];
  return reaching.map((weight) => weight / total || 0);
}

function stepOf(score: number): number {
  return Math.floor((score - GRID.lowest) / GRID.step);
}

function differ(a: Point, b: Point): boolean {
  return a[1] !== b[1] || a[2] !== b[2];
}

function rounded(share: number): number {
  return Number(share.toPrecision(4));
}
