import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { wordsOf } from "../core/words.ts";
import { evidentAmounts } from "../log/amounts.ts";
import { chosenAttribute } from "../log/column-names.ts";
import { completenessOf } from "../log/completeness/completeness.ts";
import { type Attribute, bareName, type EventLog, findAttribute } from "../log/log.ts";
import { findLimits } from "./find-limits.ts";
import type { ContextChoices, ContextRole, ContextSettings } from "./settings.ts";

const NUMBER = "( ?(id|no|nr|num|number|nummer|code|key))";
/** What people and ERP systems call each column, as lower-case words, likeliest first. */
const NAMES: Record<Exclude<ContextRole, "amount">, readonly RegExp[]> = {
  party: [
    `(vendor|supplier|creditor|payee|lifnr|lieferant|kreditor|leverancier|fournisseur|proveedor)${NUMBER}?`,
    "(vendor|supplier|creditor|payee) ?name",
    `(party|counterparty|merchant|beneficiary|contractor|claimant|customer|client|debtor|kunnr|kunde)(${NUMBER}| ?name)?`,
  ].map(whole),
  reference: [
    `((vendor|supplier) )?(invoice|rechnungs?|bill)(${NUMBER}| ref| reference)?|xblnr`,
    `(.* )?(reference|ref|referenz)${NUMBER}?`,
  ].map(whole),
  account: [`(.* )?(iban|bankn|bank ?account|bank acct)${NUMBER}?`].map(whole),
};
const WINDOW_DAYS = 60;

function whole(pattern: string): RegExp {
  return new RegExp(`^(${pattern})$`);
}

function namedFor(role: keyof typeof NAMES, columns: readonly Attribute[]): Attribute | undefined {
  const names = columns.map(({ name }) => wordsOf(bareName(name)).join(" "));
  return columns[
    NAMES[role].map((pattern) => names.findIndex((name) => pattern.test(name))).find((at) => at >= 0) ?? -1
  ];
}

/** The columns of a log that their names show to hold its party, amount, reference and bank account. */
export function evidentColumns(
  { attributes, layout }: EventLog,
  leaveOut: readonly string[] = [],
): Partial<Record<ContextRole, Attribute>> {
  const usable = attributes.filter(
    ({ name, type }) =>
      type !== "empty" && type !== "date" && name !== layout.resourceColumn && !leaveOut.includes(name),
  );
  return {
    party: namedFor("party", usable),
    amount: evidentAmounts({ attributes: usable }),
    reference: namedFor("reference", usable),
    account: namedFor("account", usable),
  };
}

const limitsFound = new WeakMap<Attribute, number[]>();

/** How the cases of a log are compared. Nothing if it has no times, or no party with anything to compare. */
export function findContext(
  log: EventLog,
  { partyColumn, referenceColumn }: ContextChoices = {},
  leaveOut: readonly string[] = [],
): ContextSettings | undefined {
  if (partyColumn === "none" && !findAttribute(log, partyColumn)) return undefined;
  const [namedParty, namedReference] = Object.entries({ partyColumn, referenceColumn }).map(([name, wanted]) =>
    wanted === undefined ? undefined : chosenAttribute(log, String(wanted), name),
  );
  const { timeColumn, resourceColumn = "" } = log.layout;
  if (timeColumn === undefined) {
    if (!namedParty && !namedReference) return undefined;
    throw needsTimes(log, namedParty ? "partyColumn" : "referenceColumn");
  }
  const evident = evidentColumns(log, leaveOut);
  const [party, reference] = [namedParty ?? evident.party, namedReference ?? evident.reference];
  if (!party) return namedReference && { reference: namedReference.name, limits: [], window: WINDOW_DAYS };
  const numbers = log.attributes.filter(
    (column) => column.type === "number" && column !== party && column !== reference && !leaveOut.includes(column.name),
  );
  const amount = evident.amount ?? (namedParty && numbers.length === 1 ? numbers[0] : undefined);
  if (!namedParty && !amount && !reference && !evident.account) return undefined;
  return {
    party: party.name,
    amount: amount?.name,
    reference: reference?.name,
    account: evident.account?.name,
    resource: leaveOut.includes(resourceColumn) ? undefined : log.layout.resourceColumn,
    limits: amount ? once(limitsFound, amount, () => findLimits(log, amount)) : [],
    window: WINDOW_DAYS,
  };
}

/** The settings that also count the open cases, which needs no party. */
export function withWorkload(
  settings: ContextSettings | undefined,
  log: EventLog,
  closedBy: readonly string[] | undefined,
  leaveOut: readonly string[],
): ContextSettings {
  const { timeColumn, resourceColumn } = log.layout;
  if (timeColumn === undefined) throw needsTimes(log, "encoding", "workload");
  return {
    limits: [],
    window: WINDOW_DAYS,
    ...settings,
    resource: leaveOut.includes(resourceColumn ?? "") ? undefined : resourceColumn,
    workload: { closing: completenessOf(log, closedBy).closing },
  };
}

function needsTimes(log: EventLog, name: string, value?: string): InputError {
  return new InputError(
    "context-needs-times",
    said`${option(name, value)} compares each case with earlier ones, and ${log.name} has no times. Name ${option("timeColumn")}, or drop it.`,
    { option: name },
  );
}
