import { range } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { folded } from "../../core/words.ts";
import { type Attribute, codesInCase, type EventLog } from "../../log/log.ts";
import { numbersOf, standsForNoNumber } from "../../log/values.ts";
import { sampleOf, type Traces } from "./traces.ts";

/** What a column says of each case of some traces, and from which event on. */
export interface ShownValues {
  readonly attribute: Attribute;
  /** The code of the case's first value; 0 if it has none. */
  readonly codes: Int32Array;
  /** The position, from 1, at which the value shows or would have shown; 0 if the case never gets there. */
  readonly positions: Int32Array;
}

/** A column whose value changes in more of the cases follows the events, and so is no snapshot of a later day. */
const MOST_CHANGING = 0.02;

/** Nothing for a column of events. */
export function shownValues(
  { log, cases }: Pick<Traces, "log" | "cases">,
  attribute: Attribute,
): ShownValues | undefined {
  const [codes, positions] = [new Int32Array(cases.length), new Int32Array(cases.length)];
  const carriers = new Set<number>();
  let [filled, changing] = [0, 0];
  for (const [at, caseIndex] of cases.entries()) {
    const given = codesInCase(log, attribute, caseIndex);
    const offset = given.findIndex(Boolean);
    if (offset < 0) continue;
    codes[at] = given[offset];
    positions[at] = offset + 1;
    carriers.add(log.activity.codes[log.caseStart[caseIndex] + offset]);
    filled++;
    if (given.some((code) => code && code !== codes[at]) && ++changing > MOST_CHANGING * cases.length) return undefined;
  }
  if (!filled || changing > MOST_CHANGING * filled) return undefined;
  for (const [at, caseIndex] of cases.entries()) {
    const activities = log.activity.codes.subarray(log.caseStart[caseIndex], log.caseStart[caseIndex + 1]);
    positions[at] ||= activities.findIndex((code) => carriers.has(code)) + 1;
  }
  return { attribute, codes, positions };
}

/** Whether all cases, or nearly all, have one value for the column. */
export function describesCase(log: EventLog, attribute: Attribute): boolean {
  return (
    attribute.level === "case" || !!shownValues({ log, cases: sampleOf(log, range(log.caseIds.length)) }, attribute)
  );
}

const PLACEHOLDER = /^(0+|empty|blank|tbd|pending|undefined|unassigned|not(set|yet.*|assigned|applicable|available))$/;

const blanks = new WeakMap<readonly string[], Uint8Array>();
/** 0 stands for a text that was not looked at yet. */
const Verdict = { blank: 1, filled: 2 } as const;

/** Returns a test for the codes that say that there is no value: missing, zero, or a word such as "n/a". */
export function blankTest(attribute: Attribute): (code: number) => boolean {
  const { texts, type } = attribute;
  if (type === "number") {
    const numbers = numbersOf(attribute);
    return (code) => !numbers[code];
  }
  const verdicts = once(blanks, texts, () => new Uint8Array(texts.length));
  return (code) => {
    verdicts[code] ||=
      standsForNoNumber(texts[code]) || PLACEHOLDER.test(folded(texts[code])) ? Verdict.blank : Verdict.filled;
    return verdicts[code] === Verdict.blank;
  };
}

/** The codes that the cases show, each with its number of cases, the commonest first. */
export function tallyOf({ codes, positions }: ShownValues): [code: number, cases: number][] {
  const counts = new Map<number, number>();
  for (const [at, code] of codes.entries()) if (positions[at]) counts.set(code, (counts.get(code) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
