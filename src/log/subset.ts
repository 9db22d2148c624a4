import { accumulate, gathered } from "../core/arrays.ts";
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
  return {
    ...log,
    caseIds: Array.from(cases, (caseIndex) => log.caseIds[caseIndex]),
    caseStart,
    activity: { ...log.activity, codes: gathered(log.activity.codes, events) },
    time: gathered(log.time, events),
    offsets: log.offsets && gathered(log.offsets, events),
    began: log.began && gathered(log.began, events),
    phase: log.phase && gathered(log.phase, events),
    attributes: log.attributes.map((attribute) => ({
      ...attribute,
      codes: gathered(attribute.codes, attribute.perCase ? cases : events),
    })),
  };
}

/** The same log without the texts that it no longer uses, which makes a small part of a large log cheap to send. */
export function compacted(log: EventLog): EventLog {
  const attributes = log.attributes.map((attribute) => {
    if (attribute.texts.length < 1000) return attribute;
    const [codeOf, texts] = [new Int32Array(attribute.texts.length), [""]];
    const codes = attribute.codes.map((code) => {
      if (code) codeOf[code] ||= texts.push(attribute.texts[code]) - 1;
      return codeOf[code];
    });
    return { ...attribute, codes, texts };
  });
  return { ...log, attributes };
}
