import { largestAmount } from "../../log/amounts.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
import type { Money } from "../finding.ts";

export function moneyIn(log: EventLog, amounts: Attribute, cases: Iterable<number>): Money {
  let [total, lacking] = [0, 0];
  for (const caseIndex of cases) {
    const amount = largestAmount(log, amounts, caseIndex);
    if (Number.isNaN(amount)) lacking++;
    else total += amount;
  }
  return { column: amounts.name, total: Math.round(100 * total) / 100, lacking };
}
