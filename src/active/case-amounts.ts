import { type Message, message } from "../core/messages.ts";
import { counted, quoted, thousands } from "../core/words.ts";
import { chosenAmounts, largestAmount } from "../log/amounts.ts";
import type { EventLog } from "../log/log.ts";

/** The largest amount of each case in a column. The median stands in where there is none, which `notices` is told. */
export function caseAmounts(log: EventLog, wanted: string, cases: Int32Array, notices: Message[]): Float64Array {
  const attribute = chosenAmounts(log, wanted);
  const amounts = Float64Array.from(cases, (caseIndex) => largestAmount(log, attribute, caseIndex));
  const given = amounts.filter(Number.isFinite).sort();
  const median = given[given.length >> 1] ?? 1;
  if (given.length < amounts.length) {
    const lacking = counted(amounts.length - given.length, "case");
    notices.push(
      message(
        "amounts-missing",
        `${quoted(attribute.name)} gives no amount for ${lacking}, so the median of ${thousands(median)} stands in.`,
        { column: attribute.name, median },
      ),
    );
  }
  return amounts.map((amount) => (Number.isNaN(amount) ? median : amount));
}
