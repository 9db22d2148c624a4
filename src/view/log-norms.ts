import { spread } from "../core/arrays.ts";
import { once } from "../core/once.ts";
import { amount, lasting, percent, thousands } from "../core/words.ts";
import { completenessOf } from "../log/completeness/completeness.ts";
import { type Attribute, caseLength, caseTimes, type EventLog, lastCode } from "../log/log.ts";
import { numbersOf } from "../log/values.ts";
import type { Comparison, Norms } from "./case-view.ts";

const MOST_CASES = 10_000;
const MOST_WAITS = 200;
/** A number is unusual in this share at either end, and a category if it is this much rarer than an even spread. */
const TAIL = 0.05;
const RARE = 0.1;

/** What is typical in a log, from an even sample of its cases. */
export function logNorms(log: EventLog): Norms {
  const cases = spread(log.caseIds.length, MOST_CASES);
  const comparers = new Map<Attribute, (code: number) => Comparison | undefined>();
  const comparerFor = (attribute: Attribute): ((code: number) => Comparison | undefined) => {
    const codes = cases.map((caseIndex) => lastCode(log, attribute, caseIndex));
    if (attribute.type === "category") return amongCategories(attribute, codes);
    if (attribute.type !== "number") return () => undefined;
    const numbers = numbersOf(attribute);
    const compare = amongNumbers(
      Float64Array.from(codes, (code) => numbers[code]),
      amount,
    );
    return (code) => compare(numbers[code]);
  };
  const waits = usualWaits(log, cases);
  return {
    attribute: (attribute, code) => once(comparers, attribute, () => comparerFor(attribute))(code),
    length: amongNumbers(
      Float64Array.from(cases, (caseIndex) => caseLength(log, caseIndex)),
      thousands,
    ),
    duration: amongNumbers(
      Float64Array.from(cases, (caseIndex) => caseTimes(log, caseIndex).duration),
      lasting,
    ),
    missingPart: (caseIndex) => {
      const { beganEarlier, running } = completenessOf(log);
      return [beganEarlier[caseIndex] && "began before the log", running[caseIndex] && "still running"]
        .filter(Boolean)
        .join(", ");
    },
    waitBefore: (activityCode) => waits[activityCode],
  };
}

function amongNumbers(
  values: Float64Array,
  worded: (value: number) => string,
): (value: number) => Comparison | undefined {
  const sorted = values.filter(Number.isFinite).sort();
  return (value) => {
    if (!sorted.length || Number.isNaN(value)) return undefined;
    const below = sorted.findLastIndex((other) => other < value) + 1;
    const above = sorted.length - sorted.findLastIndex((other) => other <= value) - 1;
    const share = Math.max(below, above) / sorted.length;
    const place = share > 0.75 ? `, ${below > above ? "above" : "below"} ${percent(Math.min(0.99, share))}` : "";
    return { typical: `median ${worded(sorted[sorted.length >> 1])}${place}`, unusual: share >= 1 - TAIL };
  };
}

function amongCategories({ texts }: Attribute, codes: Int32Array): (code: number) => Comparison {
  const counts = new Map<number, number>();
  for (const code of codes) if (code) counts.set(code, (counts.get(code) ?? 0) + 1);
  const [commonest, most] = [...counts].reduce((top, own) => (own[1] > top[1] ? own : top), [0, 0]);
  return (code) => {
    const share = (counts.get(code) ?? 0) / codes.length;
    const usual = code !== commonest && most > codes.length / 2 ? `; mostly ${texts[commonest]}` : "";
    return {
      typical: `${share < 0.001 ? "under 0.1%" : percent(share)} of cases${usual}`,
      unusual: share < Math.min(TAIL, RARE / counts.size),
    };
  };
}

function usualWaits({ activity, caseStart, time }: EventLog, cases: Int32Array): (number | undefined)[] {
  const waits = activity.texts.map((): number[] => []);
  for (const caseIndex of cases) {
    for (let event = caseStart[caseIndex] + 1; event < caseStart[caseIndex + 1]; event++) {
      const [own, wait] = [waits[activity.codes[event]], time[event] - time[event - 1]];
      if (own.length < MOST_WAITS && wait >= 0) own.push(wait);
    }
  }
  return waits.map((own) => own.sort((a, b) => a - b)[own.length >> 1]);
}
