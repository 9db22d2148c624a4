import { type Attribute, bareName, type EventLog, findName } from "../../log/log.ts";
import { categoryOf, numbersOf } from "../../log/values.ts";

/** The place among `names`, the columns of `older`, of a column of `newer`, which may spell it in another way. */
export function placeOfColumn(names: readonly string[], name: string, older: EventLog, newer: EventLog): number {
  const wanted = name === newer.layout.resourceColumn ? (older.layout.resourceColumn ?? name) : name;
  if (names.includes(wanted)) return names.indexOf(wanted);
  return Math.max(findName(names, wanted), findName(names, bareName(wanted)));
}

/** For each attribute of `newer`, the same one in `older`, if that has it. */
export function olderColumns(older: EventLog, newer: EventLog): (Attribute | undefined)[] {
  const names = older.attributes.map(({ name }) => name);
  return newer.attributes.map(({ name }) => older.attributes[placeOfColumn(names, name, older, newer)]);
}

/** A column that two logs have. Equal values have equal numbers on both sides, and a missing value has 0. */
export interface SharedColumn {
  readonly name: string;
  readonly isOfCase: boolean;
  readonly inOlder: (caseIndex: number, event: number) => number;
  readonly inNewer: (caseIndex: number, event: number) => number;
}

/** Dates are left out, because two exports write the same one in too many ways. */
export function sharedColumns(older: EventLog, newer: EventLog): SharedColumn[] {
  return olderColumns(older, newer).flatMap((before, at) => {
    const after = newer.attributes[at];
    if (!before || before.type === "date" || after.type === "date") return [];
    const numberOf = new Map<string, number>([["", 0]]);
    const [inOlder, inNewer] = [before, after].map((attribute) => {
      const { codes, texts, perCase, type } = attribute;
      const amounts = type === "number" ? numbersOf(attribute) : [];
      const numbers = Int32Array.from(texts, (text, code) => {
        const value = Number.isFinite(amounts[code]) ? String(amounts[code]) : categoryOf(text);
        if (!numberOf.has(value)) numberOf.set(value, numberOf.size);
        return numberOf.get(value) ?? 0;
      });
      return (caseIndex: number, event: number): number => numbers[codes[perCase ? caseIndex : event]];
    });
    return { name: after.name, isOfCase: before.perCase && after.perCase, inOlder, inNewer };
  });
}
