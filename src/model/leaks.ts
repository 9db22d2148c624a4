import { isLabelName, parseLabel, Status } from "../labels/labels.ts";
import { type Attribute, caseLength, caseTimes, lastCode } from "../log/log.ts";
import { numbersOf } from "../log/values.ts";
import type { TrainingSet } from "./training-set.ts";

export const LEAK_REASONS = ["holds the labels", "restates the labels", "tells how long the case will be"] as const;

export interface LeftOut {
  readonly column: string;
  readonly reason: (typeof LEAK_REASONS)[number];
}

/** A column of a few values that matches the labels by chance less often than this is taken to restate them. */
const COINCIDENCE = 1e-6;
const MOST_VALUES = 12;
const LEAST_CASES = 20;

/** The columns that carry the answer, which a model must not learn from. */
export function findLeaks(set: TrainingSet, isEarly: boolean): LeftOut[] {
  return set.log.attributes.flatMap((attribute): LeftOut[] => {
    if (attribute.type !== "category" && attribute.type !== "number") return [];
    const column = attribute.name;
    // An early model sees an event's value only once it is there, so a closing status cannot reach it ahead of time.
    if (isEarly && attribute.level === "event") return [];
    const codes = set.cases.map((caseIndex) => lastCode(set.log, attribute, caseIndex));
    if (spellsLabels(attribute, codes, set.status) || splitsLabels(codes, set.status)) {
      return [{ column, reason: "restates the labels" }];
    }
    const foretells = isEarly && attribute.perCase && attribute.type === "number" && tellsLength(set, attribute, codes);
    return foretells ? [{ column, reason: "tells how long the case will be" }] : [];
  });
}

/** A column named and worded like labels that agrees with them, even though it knows deviants that they do not. */
function spellsLabels({ name, texts }: Attribute, codes: Int32Array, status: Int8Array): boolean {
  if (texts.length > MOST_VALUES) return false;
  const labels = texts.map((text) => parseLabel(text));
  if (!labels.every(Boolean) || !(isLabelName(name) || texts.some((text) => /^(deviant|fraud)/i.test(text))))
    return false;
  return status.every(
    (own, at) => own === Status.unlabelled || (own === Status.deviant) === (labels[codes[at]] === "deviant"),
  );
}

/** Whether each of a column's few values goes with one label only. */
function splitsLabels(codes: Int32Array, status: Int8Array): boolean {
  const purelyBeside = (isOther: (status: number) => boolean): boolean => {
    const sideOf = new Map<number, boolean>();
    let [deviants, others] = [0, 0];
    for (let at = 0; at < codes.length; at++) {
      const isDeviant = status[at] === Status.deviant;
      if (!isDeviant && !isOther(status[at])) continue;
      if (sideOf.get(codes[at]) === !isDeviant || sideOf.set(codes[at], isDeviant).size > MOST_VALUES) return false;
      if (isDeviant) deviants++;
      else others++;
    }
    return sideOf.size * Math.LN2 - logChoose(deviants + others, deviants) < Math.log(COINCIDENCE);
  };
  return purelyBeside((own) => own === Status.normal) || purelyBeside(() => true);
}

function logChoose(count: number, chosen: number): number {
  let total = 0;
  for (let at = 0; at < Math.min(chosen, count - chosen); at++) total += Math.log((count - at) / (at + 1));
  return total;
}

/** Whether a case attribute is the final number of events or the final duration, in whatever unit. */
function tellsLength({ log, cases }: TrainingSet, attribute: Attribute, codes: Int32Array): boolean {
  const numbers = numbersOf(attribute);
  const measures = [
    (caseIndex: number) => caseLength(log, caseIndex),
    (caseIndex: number) => caseTimes(log, caseIndex).duration,
  ];
  return measures.some((measure) => correlation(codes.length, (at) => [numbers[codes[at]], measure(cases[at])]) > 0.99);
}

/** Over the pairs that have both numbers; 0 if they are few. */
function correlation(count: number, pairAt: (at: number) => readonly [number, number]): number {
  let [seen, meanX, meanY, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (let at = 0; at < count; at++) {
    const [x, y] = pairAt(at);
    if (Number.isNaN(x + y)) continue;
    const [fromX, fromY] = [x - meanX, y - meanY];
    meanX += fromX / ++seen;
    meanY += fromY / seen;
    xx += fromX * (x - meanX);
    yy += fromY * (y - meanY);
    xy += fromX * (y - meanY);
  }
  return seen < LEAST_CASES ? 0 : xy / Math.sqrt(xx * yy);
}
