import { range } from "../core/arrays.ts";
import type { LogLabels } from "../labels/labels.ts";
import { matcherOf } from "../log/column-names.ts";
import { type Attribute, codesInCase, type EventLog } from "../log/log.ts";
import { columnCaveats, decidersInWords } from "../training/caveats.ts";
import { type ColumnOptions, type ColumnUse, columnUse } from "../training/columns/column-use.ts";
import { withDecidingEvents } from "../training/columns/deciding-events.ts";
import { restatingColumns } from "../training/columns/leaks.ts";

/**
 * What the trials may know. It is settled on the whole log, because the training side of a split has fewer labels, and
 * its cases are cut off before the events that give a late column away.
 */
export function screened(log: EventLog, given: LogLabels, options: ColumnOptions, withoutLabels: boolean) {
  const columns = (withoutLabels ? useWithoutMarks : columnUse)(log, given, options);
  // A model without labels does not foretell: the event that marks the deviants is the one that it has to notice.
  const { deciders, ...labels } =
    options.prefixes && !withoutLabels ? withDecidingEvents(log, given) : { ...given, deciders: [] };
  return {
    attributes: log.attributes.filter(({ name }) => !columns.leftOut.some(({ column }) => column === name)),
    labels,
    givenEvent: given.decidedEvent,
    knownFrom: columns.late.flatMap(({ column, knownFrom }) => knownFrom.map((activity) => `${column}=${activity}`)),
    notices: [...columnCaveats(columns), ...decidersInWords(deciders)],
  };
}

/** A label on the very event that went wrong is a rare value, which a model of what is usual would find at once. */
function useWithoutMarks(log: EventLog, labels: LogLabels, options: ColumnOptions): ColumnUse {
  const { leftOut, late, ofWholeTraces } = columnUse(log, labels, options);
  const isKept = matcherOf(options.keep ?? []);
  const ofEvents = log.attributes
    .filter(({ name, type }) => (type === "category" || type === "number") && !isKept(name))
    .filter(({ name, perCase }) => !perCase && name !== log.layout.resourceColumn)
    .map((attribute) => byRarestValue(log, attribute));
  const marks = new Set([
    ...ofWholeTraces.leftOut.map(({ column }) => column),
    ...restatingColumns(log, ofEvents, labels.status).map(({ name }) => name),
  ]);
  const more = [...marks].filter((name) => !leftOut.some(({ column }) => column === name));
  return {
    leftOut: [...leftOut, ...more.map((column) => ({ column, reason: "restates the labels" }) as const)],
    late: late.filter(({ column }) => !marks.has(column)),
  };
}

/** An event's attribute as one of its case, which has the rarest value of its events. */
function byRarestValue(log: EventLog, attribute: Attribute): Attribute {
  const events = new Float64Array(attribute.texts.length);
  for (const code of attribute.codes) events[code]++;
  // An empty cell is never the rarest value.
  events[0] = Infinity;
  const codes = range(log.caseIds.length).map((caseIndex) =>
    codesInCase(log, attribute, caseIndex).reduce((rarest, code) => (events[code] < events[rarest] ? code : rarest), 0),
  );
  return { ...attribute, perCase: true, codes };
}
