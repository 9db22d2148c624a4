import { RunningCase } from "./running-case.ts";

export type Shelf = "open" | "ended" | "alarmed";

/** The cases that a monitor knows: the open ones, and the ended ones with and without an alarm, each by age. */
export class Roster {
  readonly cases = new Map<string, RunningCase>();
  readonly counts: Record<Shelf, number> = { open: 0, ended: 0, alarmed: 0 };
  /** The highest `turn` of any case. */
  turns = 0;
  readonly #rings = { open: new RunningCase(""), ended: new RunningCase(""), alarmed: new RunningCase("") };

  add(own: RunningCase): void {
    const shelf = shelfOf(own);
    this.cases.set(own.id, own);
    this.counts[shelf]++;
    this.turns = Math.max(this.turns, own.turn);
    own.moveTo(this.#rings[shelf]);
  }

  /** Makes an open case the latest. */
  touch(own: RunningCase): void {
    own.moveTo(this.#rings.open);
  }

  /** Moves an open case to the ended ones. Its alarm must be settled. */
  end(own: RunningCase, how: "closed" | "idle"): void {
    own.ended = how;
    this.counts.open--;
    this.counts[shelfOf(own)]++;
    own.moveTo(this.#rings[shelfOf(own)]);
  }

  remove(own: RunningCase): void {
    this.cases.delete(own.id);
    this.counts[shelfOf(own)]--;
    own.moveTo(undefined);
  }

  oldest(shelf: Shelf): RunningCase | undefined {
    return this.counts[shelf] ? this.#rings[shelf].newer : undefined;
  }
}

function shelfOf({ ended, alarm }: RunningCase): Shelf {
  return !ended ? "open" : alarm ? "alarmed" : "ended";
}
