import { spread } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import { type Attribute, caseLength, caseTimes, type EventLog, lastCode } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import type { Norms, Usual } from "./usual.ts";

const MOST_CASES = 10_000;
const MOST_WAITS = 200;
/** A number is rare in this share at either end, and a category if it is this much rarer than an even spread. */
const TAIL = 0.05;
const RARE = 0.1;

/** What is usual in a log, from an even sample of its cases. */
export function logNorms(log: EventLog): Norms {
  const cases = spread(log.caseIds.length, MOST_CASES);
  const comparers = new Map<Attribute, (code: number) => Usual | undefined>();
  const comparerFor = (attribute: Attribute): ((code: number) => Usual | undefined) => {
    const codes = cases.map((caseIndex) => lastCode(log, attribute, caseIndex));
    if (attribute.type === "category") return amongCategories(attribute, codes);
    if (attribute.type !== "number") return () => undefined;
    const numbers = numbersOf(attribute);
    const compare = amongNumbers(Float64Array.from(codes, (code) => numbers[code]));
    return (code) => compare(numbers[code]);
  };
  const waits = usualWaits(log, cases);
  return {
    attribute: (attribute, code) => once(comparers, attribute, () => comparerFor(attribute))(code),
    length: amongNumbers(Float64Array.from(cases, (caseIndex) => caseLength(log, caseIndex))),
    duration: amongNumbers(Float64Array.from(cases, (caseIndex) => caseTimes(log, caseIndex).duration)),
    missingEnds: (caseIndex) => {
      const { beganEarlier, running } = completenessOf(log);
      return { beganEarlier: !!beganEarlier[caseIndex], running: !!running[caseIndex] };
    },
    waitBefore: (activityCode) => waits[activityCode],
  };
}

function amongNumbers(values: Float64Array): (value: number) => Usual | undefined {
  const sorted = values.filter(Number.isFinite).sort();
  return (value) => {
    if (!sorted.length || Number.isNaN(value)) return undefined;
    const below = sorted.findLastIndex((other) => other < value) + 1;
    const above = sorted.length - sorted.findLastIndex((other) => other <= value) - 1;
    const [lower, higher] = [below / sorted.length, above / sorted.length];
    const isRare = Math.max(lower, higher) >= 1 - TAIL;
    return { kind: "number", among: "cases", median: sorted[sorted.length >> 1], lower, higher, isRare };
  };
}

function amongCategories({ texts }: Attribute, codes: Int32Array): (code: number) => Usual {
  const counts = new Map<number, number>();
  for (const code of codes) if (code) counts.set(code, (counts.get(code) ?? 0) + 1);
  const [commonest, most] = [...counts].reduce((top, entry) => (entry[1] > top[1] ? entry : top), [0, 0]);
  return (code) => {
    const share = (counts.get(code) ?? 0) / codes.length;
    const mostly = code !== commonest && most > codes.length / 2 ? texts[commonest] : undefined;
    return { kind: "category", among: "cases", share, mostly, isRare: share < Math.min(TAIL, RARE / counts.size) };
  };
}

function usualWaits({ activity, caseStart, time }: EventLog, cases: Int32Array): (number | undefined)[] {
  const waits = activity.texts.map((): number[] => []);
  for (const caseIndex of cases) {
    for (let event = caseStart[caseIndex] + 1; event < caseStart[caseIndex + 1]; event++) {
      const [activityWaits, wait] = [waits[activity.codes[event]], time[event] - time[event - 1]];
      if (activityWaits.length < MOST_WAITS && wait >= 0) activityWaits.push(wait);
    }
  }
  return waits.map((activityWaits) => activityWaits.sort((a, b) => a - b)[activityWaits.length >> 1]);
}
