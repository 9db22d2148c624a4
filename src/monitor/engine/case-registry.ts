import { RunningCase } from "./running-case.ts";

export type Shelf = "open" | "finished" | "ended" | "alarmed";

/** The cases that a monitor knows: the open ones, the finished ones, and the ended ones with and without an alarm, each by age. */
export class CaseRegistry {
  readonly cases = new Map<string, RunningCase>();
  readonly counts: Record<Shelf, number> = { open: 0, finished: 0, ended: 0, alarmed: 0 };
  /** The highest `turn` of any case. */
  turns = 0;
  readonly #rings = {
    open: new RunningCase(""),
    finished: new RunningCase(""),
    ended: new RunningCase(""),
    alarmed: new RunningCase(""),
  };

  add(own: RunningCase): void {
    const shelf = shelfOf(own);
    this.cases.set(own.id, own);
    this.counts[shelf]++;
    this.turns = Math.max(this.turns, own.turn);
    own.moveTo(this.#rings[shelf]);
  }

  /** How many cases can still take an event. */
  get live(): number {
    return this.counts.open + this.counts.finished;
  }

  /** Makes a case the latest of the open or of the finished ones. */
  touch(live: RunningCase, finished: boolean): void {
    this.counts[shelfOf(live)]--;
    live.finished = finished || undefined;
    this.counts[shelfOf(live)]++;
    live.moveTo(this.#rings[shelfOf(live)]);
  }

  /** Moves an open case to the ended ones. Its alarm must be settled. */
  end(own: RunningCase, how: "closed" | "idle"): void {
    this.counts[shelfOf(own)]--;
    own.ended = how;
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

function shelfOf({ finished, ended, alarm }: RunningCase): Shelf {
  if (!ended) return finished ? "finished" : "open";
  return alarm ? "alarmed" : "ended";
}
