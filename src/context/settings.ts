/** The columns by which cases are compared with each other. A model stores them. */
export interface ContextSettings {
  /** The vendor, customer or other party of a case. Only references can be compared without one. */
  readonly party?: string;
  readonly amount?: string;
  readonly reference?: string;
  readonly account?: string;
  readonly resource?: string;
  /** The amounts that a purchase may be split to stay under, rising. */
  readonly limits: readonly number[];
  /** For how many days an amount is remembered, and a silent case counts as open. */
  readonly window: number;
  /** Set if open cases are counted, with the activities that close one. */
  readonly workload?: { readonly closing: readonly string[] };
}

/** What the user may say. Each choice left out is found from the log. */
export interface ContextChoices {
  /** The column of the vendor, customer or other party by which cases are compared. "none" compares no cases. */
  readonly partyColumn?: string;
  /** The column of an invoice number or another reference that only one case should have. */
  readonly referenceColumn?: string;
}

export const CONTEXT_ROLES = ["party", "amount", "reference", "account"] as const;
export type ContextRole = (typeof CONTEXT_ROLES)[number];

export const contextColumns = (settings?: ContextSettings): string[] =>
  CONTEXT_ROLES.flatMap((role) => settings?.[role] ?? []);
