import { wordsOf } from "../../core/words.ts";
import { caseLength, caseTimes } from "../../log/log.ts";
import { categoryOf, numbersOf } from "../../log/values.ts";
import { lastTextsOf, MOST_MISSES, repeats, type Summary, totalsOf } from "./event-summaries.ts";
import { blankTest, type ShownValues, tallyOf } from "./shown-values.ts";
import type { Traces } from "./traces.ts";

export const SUMMARY_REASONS = [
  "tells how long the case will be",
  "sums up later events",
  "tells how the case will end",
] as const;
export type SummaryReason = (typeof SUMMARY_REASONS)[number];

const LEAST_CASES = 20;
const MOST_COUNTED = 200;
const MOST_TIMED = 40;
const MOST_SOURCES = 100;
const MOST_STATES = 50;
const STATUS_WORDS = new Set("status state phase stage outcome result resolution final last current".split(" "));

/** Returns a test for columns that are worked out from the whole case, and so are not known before it ends. */
export function summaryTest(traces: Traces): (shown: ShownValues) => SummaryReason | undefined {
  const { log, cases, activities } = traces;
  const ofEvents = log.attributes
    .filter(({ perCase, type }) => !perCase && type !== "id" && type !== "date")
    .slice(0, MOST_SOURCES);
  const lengths = Float64Array.from(cases, (caseIndex) => caseLength(log, caseIndex));
  const spans = [
    lengths,
    Float64Array.from(cases, (caseIndex) => caseTimes(log, caseIndex).duration),
    ...activities.slice(0, MOST_TIMED).map(({ first }) =>
      Float64Array.from(cases, (caseIndex, at) => {
        const start = log.caseStart[caseIndex];
        return first[at] ? log.time[start + first[at] - 1] - log.time[start] : Number.NaN;
      }),
    ),
  ];
  const ends = Int32Array.from(lengths);
  const counts = activities
    .slice(0, MOST_COUNTED)
    .map(({ count }) => ({ final: count, initial: count.map(Math.sign), settled: ends }));
  let totals: Summary<number>[] | undefined;
  let lastTexts: Summary<string>[] | undefined;

  return (shown) => {
    const { attribute, codes, positions } = shown;
    const isEarly = (at: number): boolean => positions[at] > 0 && positions[at] < lengths[at];
    if (codes.filter((code, at) => code && isEarly(at)).length < LEAST_CASES) return undefined;
    if (attribute.type === "number") {
      const numbers = numbersOf(attribute);
      const values = Float64Array.from(codes, (code) => numbers[code]);
      // A duration stays empty, zero or -1 while the case runs. A span that has passed when it shows is no secret.
      const given = values.map((value, at) => (value >= 0 && isEarly(at) ? value : Number.NaN));
      const nonZero = given.map((value) => value || Number.NaN);
      const spanEnd = (which: number, at: number): number => (which < 2 ? ends[at] : activities[which - 2].first[at]);
      const tellsSpan = (span: Float64Array, which: number): boolean =>
        [given, nonZero].some(
          (amounts) => correlation(amounts, span, (at) => spanEnd(which, at) > positions[at]) > 0.99,
        );
      if (spans.some(tellsSpan)) return "tells how long the case will be";
      totals ??= ofEvents.flatMap((source) => (source.type === "number" ? totalsOf(traces, source) : []));
      const amounts = values.map((value) => value || 0);
      const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= 0.011 + 1e-6 * Math.abs(b);
      if ([...counts, ...totals].some((summary) => repeats(amounts, summary, positions, isClose)))
        return "sums up later events";
    } else {
      lastTexts ??= ofEvents.flatMap((source) => (source.type === "category" ? [lastTextsOf(traces, source)] : []));
      const texts = Array.from(codes, (code) => categoryOf(attribute.texts[code]));
      if (lastTexts.some((summary) => repeats(texts, summary, positions, Object.is)))
        return "tells how the case will end";
    }
    return followsLastActivity(traces, shown, isEarly) ? "tells how the case will end" : undefined;
  };
}

/** Whether a case's last activity tells the value: all but always or, in a column named like a status, often. */
function followsLastActivity({ log, cases }: Traces, shown: ShownValues, isEarly: (at: number) => boolean): boolean {
  const tally = tallyOf(shown);
  const isBlank = blankTest(shown.attribute);
  if (tally.length > MOST_STATES || tally.filter(([code]) => !isBlank(code)).length < 2) return false;
  const missesBy = (eventOf: (caseIndex: number, at: number) => number): number => {
    // Each case is guessed from those before it, so that rare activities cannot explain the column by rote.
    const groups = new Map<number, { counts: Map<number, number>; guess: number }>();
    let misses = 0;
    for (const [at, caseIndex] of cases.entries()) {
      if (!isEarly(at)) continue;
      const [activity, code] = [log.activity.codes[eventOf(caseIndex, at)], shown.codes[at]];
      const group = groups.get(activity) ?? { counts: new Map<number, number>(), guess: code };
      if (!groups.has(activity) ? code !== tally[0][0] : group.guess !== code) misses++;
      const count = (group.counts.get(code) ?? 0) + 1;
      if (count > (group.counts.get(group.guess) ?? 0)) group.guess = code;
      group.counts.set(code, count);
      groups.set(activity, group);
    }
    return misses;
  };
  const atFirst = missesBy((caseIndex, at) => log.caseStart[caseIndex] + shown.positions[at] - 1);
  const atLast = missesBy((caseIndex) => log.caseStart[caseIndex + 1] - 1);
  if (atFirst - atLast < LEAST_CASES) return false;
  const isStatus = wordsOf(shown.attribute.name).some((word) => STATUS_WORDS.has(word));
  return atLast <= (isStatus ? 0.7 * atFirst : tally.length + MOST_MISSES * atFirst);
}

/** Over the places that count and have both numbers; 0 if they are few. */
function correlation(xs: Float64Array, ys: Float64Array, counts: (at: number) => boolean): number {
  let [seen, meanX, meanY, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (let at = 0; at < xs.length; at++) {
    if (Number.isNaN(xs[at] + ys[at]) || !counts(at)) continue;
    const fromX = xs[at] - meanX;
    const fromY = ys[at] - meanY;
    meanX += fromX / ++seen;
    meanY += fromY / seen;
    xx += fromX * (xs[at] - meanX);
    yy += fromY * (ys[at] - meanY);
    xy += fromX * (ys[at] - meanY);
  }
  return seen < LEAST_CASES ? 0 : xy / Math.sqrt(xx * yy);
}
