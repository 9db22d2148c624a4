import type { ContextSettings } from "./settings.ts";

/** What an event gives in the columns of the settings. A missing text is empty, and a missing amount NaN. */
export interface Given {
  party: string;
  amount: number;
  reference: string;
  account: string;
  person: string;
  /** Whether its activity closes the case. */
  closes: boolean;
}

/** What a case has given so far. Its party, amount and reference are the first that it gives. */
export interface Progress {
  party: string;
  amount: number;
  reference: string;
  account: string;
  person: string;
  /** The `Brings` that have been compared with other cases. */
  brought: number;
}

export const Brings = {
  party: 1,
  amount: 2,
  reference: 4,
  account: 8,
  handOver: 16,
  /** Every event, where open cases are counted. */
  step: 32,
  closing: 64,
  /** An amount that no other case of the party has in the whole log, so that it need not be remembered. */
  loneAmount: 128,
} as const;

/** An event that brings something to compare with other cases. The object may be filled again for the next. */
export interface Entry extends Readonly<Omit<Progress, "brought">> {
  readonly case: string;
  readonly time: number;
  readonly brings: number;
  /** Who does this event, while `person` did the case's first. */
  readonly receiver: string;
}

export const noProgress = (): Progress => ({
  party: "",
  amount: 0,
  reference: "",
  account: "",
  person: "",
  brought: 0,
});

/** Moves a case on by an event that has a time, and says what the event `Brings`. No other case has a part in this. */
export function moveOn(settings: ContextSettings, progress: Progress, given: Given): number {
  progress.party ||= given.party;
  progress.reference ||= given.reference;
  progress.person ||= given.person;
  // A credit note repeats the amount of its invoice by design.
  if (given.amount > 0) progress.amount ||= given.amount;
  if (given.account && given.account !== progress.account) {
    progress.account = given.account;
    progress.brought &= ~Brings.account;
  }
  const { party, amount, reference, account, person } = progress;
  const known =
    (party ? Brings.party | (amount ? Brings.amount : 0) | (account ? Brings.account : 0) : 0) |
    (reference && (party || !settings.party) ? Brings.reference : 0) |
    (given.person && given.person !== person ? Brings.handOver : 0);
  const brings = known & ~progress.brought;
  progress.brought |= brings;
  return settings.workload ? brings | Brings.step | (given.closes ? Brings.closing : 0) : brings;
}
