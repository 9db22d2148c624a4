import { Brings, type Entry } from "./entries.ts";
import { FLAG_BITS, type Flag, type FlagKind, flagKindsOf, type Note } from "./flags.ts";
import { closedPair, newOrDormant, partyJump, sharedAccount } from "./histories.ts";
import type { Records } from "./records.ts";
import { sameAmount, sameReference, split } from "./repeats.ts";
import type { ContextSettings } from "./settings.ts";
import { workloadAt } from "./workloads.ts";

/** A running statistic by key. It takes in the entries that bring what it `needs`, and may flag them. */
interface Statistic {
  readonly needs: number;
  readonly kinds: readonly FlagKind[];
  update(records: Records, entry: Entry, settings: ContextSettings): Flag | undefined;
}

const STATISTICS: readonly Statistic[] = [
  { needs: Brings.party, kinds: ["newParty", "dormantParty"], update: newOrDormant },
  { needs: Brings.amount, kinds: ["sameAmount"], update: sameAmount },
  { needs: Brings.amount, kinds: ["split"], update: split },
  { needs: Brings.amount, kinds: ["partyJump"], update: partyJump },
  { needs: Brings.reference, kinds: ["sameReference"], update: sameReference },
  { needs: Brings.account, kinds: ["sharedAccount"], update: sharedAccount },
  { needs: Brings.handOver, kinds: ["closedPair"], update: closedPair },
];

const NO_FLAGS: readonly Flag[] = [];

/** Compares each entry with those before it, in constant time. A log and a monitor's stream both go through it. */
export class ContextStage {
  readonly #settings: ContextSettings;
  readonly #statistics: readonly (Statistic & { readonly bits: number })[];
  /** Nearly all notes have no flag, and those that tested the same are one object. */
  readonly #plainNotes: Note[] = [];

  constructor(settings: ContextSettings) {
    this.#settings = settings;
    const allowed = flagKindsOf(settings);
    this.#statistics = STATISTICS.filter(({ kinds }) => allowed.includes(kinds[0])).map(({ needs, kinds, update }) => ({
      needs,
      kinds,
      update,
      bits: kinds.reduce((bits, kind) => bits | FLAG_BITS[kind], 0),
    }));
  }

  take(records: Records, entry: Entry): Note {
    let tested = 0;
    let flags: Flag[] | undefined;
    for (let at = 0; at < this.#statistics.length; at++) {
      const { needs, bits, update } = this.#statistics[at];
      if (!(entry.brings & needs)) continue;
      tested |= bits;
      const flag = update(records, entry, this.#settings);
      if (flag) flags = [...(flags ?? []), flag];
    }
    if (entry.brings & Brings.step)
      return { tested, flags: flags ?? NO_FLAGS, workload: workloadAt(records, entry, this.#settings) };
    if (flags) return { tested, flags };
    this.#plainNotes[tested] ??= { tested, flags: NO_FLAGS };
    return this.#plainNotes[tested];
  }
}
