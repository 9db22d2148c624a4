import { RunningCase } from "./running-case.ts";

export type CaseStatus = "open" | "finished" | "ended" | "alarmed";

/** The cases that a monitor knows: the open ones, the finished ones, and the ended ones with and without an alarm, each by age. */
export class CaseRegistry {
  readonly cases = new Map<string, RunningCase>();
  readonly counts: Record<CaseStatus, number> = { open: 0, finished: 0, ended: 0, alarmed: 0 };
  /** The highest `turn` of any case. */
  turns = 0;
  readonly #rings = {
    open: new RunningCase(""),
    finished: new RunningCase(""),
    ended: new RunningCase(""),
    alarmed: new RunningCase(""),
  };

  add(running: RunningCase): void {
    const status = statusOf(running);
    this.cases.set(running.id, running);
    this.counts[status]++;
    this.turns = Math.max(this.turns, running.turn);
    running.moveTo(this.#rings[status]);
  }

  /** How many cases can still take an event. */
  get live(): number {
    return this.counts.open + this.counts.finished;
  }

  /** Makes a case the latest of the open or of the finished ones. */
  touch(live: RunningCase, finished: boolean): void {
    this.counts[statusOf(live)]--;
    live.finished = finished || undefined;
    this.counts[statusOf(live)]++;
    live.moveTo(this.#rings[statusOf(live)]);
  }

  /** Moves an open case to the ended ones. Its alarm must be settled. */
  end(running: RunningCase, how: "closed" | "idle"): void {
    this.counts[statusOf(running)]--;
    running.ended = how;
    this.counts[statusOf(running)]++;
    running.moveTo(this.#rings[statusOf(running)]);
  }

  remove(running: RunningCase): void {
    this.cases.delete(running.id);
    this.counts[statusOf(running)]--;
    running.moveTo(undefined);
  }

  oldest(status: CaseStatus): RunningCase | undefined {
    return this.counts[status] ? this.#rings[status].newer : undefined;
  }
}

function statusOf({ finished, ended, alarm }: RunningCase): CaseStatus {
  if (!ended) return finished ? "finished" : "open";
  return alarm ? "alarmed" : "ended";
}
