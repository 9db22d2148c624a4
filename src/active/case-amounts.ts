import { InputError } from "../core/errors.ts";
import { type Message, message, option, said } from "../core/messages.ts";
import { counted, quoted, thousands } from "../core/words.ts";
import { chosenAttribute } from "../log/column-names.ts";
import { codesInCase, type EventLog } from "../log/log.ts";
import { numbersOf } from "../log/values.ts";

/** Below every amount, of which 0 is one. */
const NO_AMOUNT = -1;

/** The largest amount of each case in a column. The median stands in where there is none, which `notices` is told. */
export function caseAmounts(log: EventLog, wanted: string, cases: Int32Array, notices: Message[]): Float64Array {
  const attribute = chosenAttribute(log, wanted, "valueColumn");
  const byCode = numbersOf(attribute).map((amount) => (Number.isNaN(amount) ? NO_AMOUNT : Math.abs(amount)));
  if (byCode.every((amount) => amount === NO_AMOUNT))
    throw new InputError(
      "no-amounts",
      said`${quoted(attribute.name)} holds no amounts. Give ${option("valueColumn")} a column of numbers.`,
      { column: attribute.name },
    );
  const amounts = Float64Array.from(cases, (caseIndex) =>
    codesInCase(log, attribute, caseIndex).reduce((most, code) => Math.max(most, byCode[code]), NO_AMOUNT),
  );
  const given = amounts.filter((amount) => amount !== NO_AMOUNT).sort();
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
  return amounts.map((amount) => (amount === NO_AMOUNT ? median : amount));
}
