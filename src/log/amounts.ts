import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { quoted, wordsOf } from "../core/words.ts";
import { chosenAttribute } from "./column-names.ts";
import { type Attribute, bareName, codesInCase, type EventLog } from "./log.ts";
import { numbersOf } from "./values.ts";

/** The column of amounts that the user named. */
export function chosenAmounts(log: EventLog, wanted: string): Attribute {
  const attribute = chosenAttribute(log, wanted, "valueColumn");
  if (numbersOf(attribute).some(Number.isFinite)) return attribute;
  throw new InputError(
    "no-amounts",
    said`${quoted(attribute.name)} holds no amounts. Give ${option("valueColumn")} a column of numbers.`,
    { column: attribute.name },
  );
}

/** A case is worth its largest amount, whatever its sign. NaN if it has none. */
export function largestAmount(log: EventLog, attribute: Attribute, caseIndex: number): number {
  const numbers = numbersOf(attribute);
  let largest = -1;
  for (const code of codesInCase(log, attribute, caseIndex))
    if (Math.abs(numbers[code]) > largest) largest = Math.abs(numbers[code]);
  return largest < 0 ? Number.NaN : largest;
}

const MONEY = /^(amount|amt|price|total|cost|value|worth|paid|betrag|bedrag|montant|importe|wrbtr|dmbtr|netwr)$/;

/** The column of numbers whose name says most plainly that it holds money. */
export function evidentAmounts({ attributes }: Pick<EventLog, "attributes">): Attribute | undefined {
  const words = ({ name }: Attribute): string[] => wordsOf(bareName(name));
  return attributes
    .filter((attribute) => attribute.type === "number" && words(attribute).some((word) => MONEY.test(word)))
    .sort((a, b) => words(a).length - words(b).length)[0];
}
