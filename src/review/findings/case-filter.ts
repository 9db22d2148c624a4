import { NotFound } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { type EventLog, wallTimeOf } from "../../log/log.ts";
import { DAY } from "../../log/time-units.ts";
import type { Filter } from "./finding-schemas.ts";

const LEAST_PARTIES = 8;
const SUGGESTED = 30;

/** The column of people, then the case attributes with many values that cases share. */
export function partyColumns({ attributes, layout, caseIds }: EventLog): string[] {
  const parties = attributes.filter(
    ({ name, type, level, texts }) =>
      name !== layout.resourceColumn &&
      level === "case" &&
      (type === "category" || type === "id") &&
      texts.length > LEAST_PARTIES &&
      texts.length < caseIds.length / 2,
  );
  return [layout.resourceColumn ?? [], parties.map(({ name }) => name)].flat();
}

export function suggestedValues({ attributes }: EventLog, { column, value = "" }: Filter): string[] {
  const texts = attributes.find(({ name }) => name === column)?.texts ?? [];
  return texts.filter((text) => text !== "" && text.toLowerCase().includes(value.toLowerCase())).slice(0, SUGGESTED);
}

/** Whether a case passes. Given the event that breaks a habit, the person and the day must be that event's. */
export function caseTest(log: EventLog, filter: Filter): (caseIndex: number, event?: number) => boolean {
  const { column, value, from, to } = filter;
  const attribute = log.attributes.find(({ name }) => name === column);
  if (column && !attribute)
    throw new NotFound("unknown-column", `${log.name} has no column ${quoted(column)}.`, { column });
  const code = value ? attribute?.texts.indexOf(value) : undefined;
  const [first, end] = [from ? Date.parse(from) : -Infinity, to ? Date.parse(to) + DAY : Infinity];
  const hasValue = (one: number, event?: number): boolean => {
    if (!attribute || code === undefined) return true;
    if (attribute.perCase) return attribute.codes[one] === code;
    if (event !== undefined && column === log.layout.resourceColumn) return attribute.codes[event] === code;
    return attribute.codes.subarray(log.caseStart[one], log.caseStart[one + 1]).includes(code);
  };
  const isWithin = (time: number): boolean => time >= first && time < end;
  return (one, event) =>
    hasValue(one, event) && (!(from || to) || isWithin(wallTimeOf(log, event ?? log.caseStart[one])));
}
