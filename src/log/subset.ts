import { accumulate, gathered, type NumberArray } from "../core/arrays.ts";
import type { EventLog } from "./log.ts";

/** A log of some of the cases, each with `lengths[i]` events: its first, or those after its `skipped[i]`. */
export function subsetOf(log: EventLog, cases: Int32Array, lengths: Int32Array, skipped?: Int32Array): EventLog {
  const caseStart = new Int32Array(cases.length + 1);
  caseStart.set(lengths, 1);
  const events = new Int32Array(accumulate(caseStart)[cases.length]);
  for (let at = 0; at < cases.length; at++) {
    for (let offset = 0; offset < lengths[at]; offset++)
      events[caseStart[at] + offset] = log.caseStart[cases[at]] + (skipped?.[at] ?? 0) + offset;
  }
  const caseIds = Array.from(cases, (caseIndex) => log.caseIds[caseIndex]);
  return withTaken({ ...log, caseIds, caseStart }, (values, perCase) => gathered(values, perCase ? cases : events));
}

/** A log of the cases from the place `from` up to `to`. */
export function casesBetween(log: EventLog, from: number, to: number): EventLog {
  const [first, end] = [log.caseStart[from], log.caseStart[to]];
  const caseStart = log.caseStart.slice(from, to + 1).map((start) => start - first);
  return withTaken(
    { ...log, caseIds: log.caseIds.slice(from, to), caseStart },
    <T extends NumberArray>(values: T, perCase?: boolean) =>
      (perCase ? values.slice(from, to) : values.slice(first, end)) as T,
  );
}

/** `take` gives the wanted part of a column, which has a value for each event or for each case. */
function withTaken(log: EventLog, take: <T extends NumberArray>(values: T, perCase?: boolean) => T): EventLog {
  return {
    ...log,
    activity: { ...log.activity, codes: take(log.activity.codes) },
    time: take(log.time),
    offsets: log.offsets && take(log.offsets),
    began: log.began && take(log.began),
    phase: log.phase && take(log.phase),
    attributes: log.attributes.map((attribute) => ({ ...attribute, codes: take(attribute.codes, attribute.perCase) })),
  };
}

/** The same log without the texts that it no longer uses, which makes a small part of a large log cheap to send. */
export function compacted(log: EventLog): EventLog {
  const attributes = log.attributes.map((attribute) => {
    if (attribute.texts.length < 1000) return attribute;
    const [codeOf, texts] = [new Int32Array(attribute.texts.length), [""]];
    const codes = attribute.codes.slice();
    for (let at = 0; at < codes.length; at++) {
      const code = codes[at];
      if (code) codes[at] = codeOf[code] ||= texts.push(attribute.texts[code]) - 1;
    }
    return { ...attribute, codes, texts };
  });
  return { ...log, attributes };
}
