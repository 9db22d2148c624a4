import type { ContextSettings } from "./settings.ts";

/** What earlier cases can show about a case. Features and stored notes follow this order. */
export const FLAG_KINDS = [
  "sameAmount",
  "sameReference",
  "split",
  "sharedAccount",
  "newParty",
  "dormantParty",
  "partyJump",
  "closedPair",
] as const;
export type FlagKind = (typeof FLAG_KINDS)[number];

export const FLAG_BITS = Object.fromEntries(FLAG_KINDS.map((kind, at) => [kind, 1 << at])) as Record<FlagKind, number>;

export const isFlagKind = (name: string): name is FlagKind => Object.hasOwn(FLAG_BITS, name);

export interface Flag {
  readonly kind: FlagKind;
  /** The ids of the earlier cases that show it, and the milliseconds since the first of them. */
  readonly cases: readonly string[];
  readonly since?: number;
  /** A total that is over `limit`: an approval limit, or the party's usual total. */
  readonly total?: number;
  readonly limit?: number;
  /** The other party of an account, the earlier spelling of a reference, or the two people of a pair. */
  readonly names?: readonly string[];
}

/** What the earlier cases say at one event: the `FLAG_BITS` of the kinds that were tested, and what was found. */
export interface Note {
  readonly tested: number;
  readonly flags: readonly Flag[];
  readonly workload?: Workload;
}

/** How many other cases are open at an event, and how many of them lie with its person. */
export interface Workload {
  readonly open: number;
  readonly ofPerson: number;
}

/** Whether a note says more than that nothing was found, so that it must be stored with its event. */
export const isTelling = (note?: Note): boolean => !!note && (note.flags.length > 0 || !!note.workload);

/** A flag, and the position in its case, from 1, of the event that raised it. */
export interface RaisedFlag extends Flag {
  readonly position: number;
}

/** The kinds that the columns allow. */
export function flagKindsOf(settings?: ContextSettings): FlagKind[] {
  if (!settings) return [];
  const { party, amount, reference, account, resource, limits } = settings;
  const needs: Record<FlagKind, unknown> = {
    sameAmount: party && amount,
    sameReference: reference,
    split: party && amount && limits.length,
    sharedAccount: party && account,
    newParty: party,
    dormantParty: party,
    partyJump: party && amount,
    closedPair: party && resource,
  };
  return FLAG_KINDS.filter((kind) => needs[kind]);
}
