import type { Attribute, EventLog, TextColumn } from "../../log/log.ts";
import { numbersOf, parseNumber } from "../../log/values.ts";

/** Marks the cases whose id, activities or texts hold `search`, or that have it as a number. */
export function casesWith(log: EventLog, search: string): Uint8Array {
  const pattern = new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  const matchesIn = (texts: readonly string[]): Uint8Array => {
    const matches = new Uint8Array(texts.length);
    for (let at = 0; at < texts.length; at++) if (pattern.test(texts[at])) matches[at] = 1;
    return matches;
  };
  const found = matchesIn(log.caseIds);
  const mark = ({ codes, perCase }: TextColumn & { perCase?: boolean }, matches: Uint8Array): void => {
    if (!matches.includes(1)) return;
    for (let at = 0; at < found.length; at++) {
      const end = perCase ? at + 1 : log.caseStart[at + 1];
      for (let index = perCase ? at : log.caseStart[at]; index < end && !found[at]; index++)
        found[at] = matches[codes[index]];
    }
  };
  mark(log.activity, matchesIn(log.activity.texts));
  for (const attribute of log.attributes) {
    if (attribute.type === "number") mark(attribute, amountsLike(attribute, search));
    if (attribute.type === "category" || attribute.type === "id") mark(attribute, matchesIn(attribute.texts));
  }
  return found;
}

/** An amount is found however it is written, and without its decimals, but not by some of its digits. */
function amountsLike(attribute: Attribute, search: string): Uint8Array {
  const wanted = ([".", ","] as const).map((mark) => parseNumber(search, mark)).filter(Number.isFinite);
  if (!wanted.length) return new Uint8Array();
  const isWhole = !/[.,]\d\d?$/.test(search);
  return Uint8Array.from(numbersOf(attribute), (value) =>
    Number(wanted.includes(value) || (isWhole && wanted.includes(Math.trunc(value)))),
  );
}
