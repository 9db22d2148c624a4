import type { LogLabels } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";
import { columnCaveats, decidersInWords } from "../training/caveats.ts";
import { type ColumnOptions, columnUse } from "../training/columns/column-use.ts";
import { withDecidingEvents } from "../training/columns/deciding-events.ts";

/**
 * What the trials may know. It is settled on the whole log, because the training side of a split has fewer labels, and
 * its cases are cut off before the events that give a late column away.
 */
export function screened(log: EventLog, given: LogLabels, options: ColumnOptions) {
  const columns = columnUse(log, given, options);
  const { deciders, ...labels } = options.prefixes ? withDecidingEvents(log, given) : { ...given, deciders: [] };
  return {
    attributes: log.attributes.filter(({ name }) => !columns.leftOut.some(({ column }) => column === name)),
    labels,
    givenEvent: given.decidedEvent,
    knownFrom: columns.late.flatMap(({ column, knownFrom }) => knownFrom.map((activity) => `${column}=${activity}`)),
    notices: [...columnCaveats(columns), ...decidersInWords(deciders)],
  };
}
