import { wordsOf } from "../../core/words.ts";
import { largestAmount } from "../../log/amounts.ts";
import { type Attribute, bareName, type EventLog } from "../../log/log.ts";
import type { Money } from "../finding.ts";

const MONEY = /^(amount|amt|price|total|cost|value|paid|betrag|bedrag|montant|importe|wrbtr|dmbtr|netwr)$/;

/** The column of numbers whose name says most plainly that it holds money. */
export function evidentAmounts({ attributes }: EventLog): Attribute | undefined {
  const words = ({ name }: Attribute): string[] => wordsOf(bareName(name));
  return attributes
    .filter((attribute) => attribute.type === "number" && words(attribute).some((word) => MONEY.test(word)))
    .sort((a, b) => words(a).length - words(b).length)[0];
}

export function moneyIn(log: EventLog, amounts: Attribute, cases: Iterable<number>): Money {
  let [total, lacking] = [0, 0];
  for (const caseIndex of cases) {
    const amount = largestAmount(log, amounts, caseIndex);
    if (Number.isNaN(amount)) lacking++;
    else total += amount;
  }
  return { column: amounts.name, total: Math.round(100 * total) / 100, lacking };
}
