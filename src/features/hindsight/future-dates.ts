import { mayBePlanName } from "../../ingest/time/planned-dates.ts";
import { type Attribute, type EventLog, wallTimeOf } from "../../log/log.ts";
import { DAY } from "../../log/time-units.ts";

/** A date is of the past if so many of its values are there by the event that first shows them. */
const PAST_SHARE = 0.95;

/**
 * An export shows the day of payment from a case's first event on, and a running case must not be scored by it. This
 * gives how long after its value a date counts as known, in milliseconds; nothing for one that is known in advance.
 * `dates` has the value of each of the column's codes.
 */
export function knownAfter(log: EventLog, column: Attribute, dates: readonly number[]): number | undefined {
  if (mayBePlanName(column.name)) return undefined;
  let [given, past] = [0, 0];
  for (let caseIndex = 0; caseIndex < log.caseIds.length; caseIndex++) {
    for (let event = log.caseStart[caseIndex]; event < log.caseStart[caseIndex + 1]; event++) {
      const date = dates[column.codes[column.perCase ? caseIndex : event]];
      if (Number.isNaN(date)) continue;
      given++;
      if (date <= wallTimeOf(log, event)) past++;
      if (column.level === "case") break;
    }
  }
  // A day without a clock would otherwise tell, from midnight on, what happens later that day.
  return past >= PAST_SHARE * given ? 0 : DAY;
}
