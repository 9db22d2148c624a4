import { evidentColumns } from "../../context/find-settings.ts";
import { NotFound } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { type EventLog, findName, wallTimeOf } from "../../log/log.ts";
import { DAY } from "../../log/time-units.ts";
import type { AnalysisChoices } from "../import/stored-choices.ts";
import type { Filter, FindingList } from "./finding-schemas.ts";

const LEAST_PARTIES = 8;
const SUGGESTED = 30;

/** The column of people, the party's, and then the other case attributes with many values that cases share. */
export function partyColumns(log: EventLog, { partyColumn }: AnalysisChoices): string[] {
  const { attributes, layout, caseIds } = log;
  const party = partyColumn
    ? attributes[
        findName(
          attributes.map(({ name }) => name),
          partyColumn,
        )
      ]
    : evidentColumns(log).party;
  const others = attributes.filter(
    ({ type, level, texts }) =>
      level === "case" &&
      (type === "category" || type === "id") &&
      texts.length > LEAST_PARTIES &&
      texts.length < caseIds.length / 2,
  );
  return [
    ...new Set([layout.resourceColumn, party?.name, ...others.map(({ name }) => name)].flatMap((name) => name ?? [])),
  ];
}

export function isFiltered({ column, value, from, to }: Filter): boolean {
  return !!((column && value) || from || to);
}

export function suggestedValues(
  { attributes }: EventLog,
  { column, value = "" }: Filter,
): Pick<FindingList, "values" | "isKnownValue"> {
  const texts = attributes.find(({ name }) => name === column)?.texts ?? [];
  const values = texts.filter((text) => text !== "" && text.toLowerCase().includes(value.toLowerCase()));
  return { values: values.sort().slice(0, SUGGESTED), isKnownValue: !column || !value || values.includes(value) };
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
