import { withRoom } from "../core/arrays.ts";
import { Executions } from "../log/lifecycle.ts";
import type { EventLog } from "../log/log.ts";

/** The events that training may see: the first `lengths[i]` of each case in `cases`. */
export interface TrainingSpan {
  readonly log: EventLog;
  readonly cases: Int32Array;
  readonly lengths: Int32Array;
}

/** The cases to mine, and which of them are deviant (1) or not (0). */
export interface MiningSet extends TrainingSpan {
  readonly isDeviant: ArrayLike<number>;
}

/** What fewer cases share says more about those cases than about the process. */
export function leastSupport({ cases }: TrainingSpan): number {
  return cases.length < 50 ? 2 : 3;
}

/** Calls `visit` with each event of the span that opens an execution. */
export function eachExecution(span: TrainingSpan, visit: (caseIndex: number, event: number) => void): void {
  const { log, cases, lengths } = span;
  const executions = new Executions();
  for (let at = 0; at < cases.length; at++) {
    executions.reset();
    const first = log.caseStart[cases[at]];
    for (let event = first; event < first + lengths[at]; event++) {
      if (!log.phase || executions.opens(log.activity.codes[event], log.phase[event], 0)) visit(cases[at], event);
    }
  }
}

/** Counts in how many cases each key occurs. Cases must come one after another. */
export class Support {
  /** In order of first sight. */
  readonly keys: number[] = [];
  #cases: Int32Array = new Int32Array(256);
  /** One more than the latest case that had each key. */
  #latest: Int32Array = new Int32Array(256);

  count(key: number, caseIndex: number): void {
    if (key >= this.#cases.length) {
      this.#cases = withRoom(this.#cases, key + 1);
      this.#latest = withRoom(this.#latest, key + 1);
    }
    if (this.#latest[key] === caseIndex + 1) return;
    this.#latest[key] = caseIndex + 1;
    if (this.#cases[key]++ === 0) this.keys.push(key);
  }

  /** Up to `most` keys with enough support, the commonest first. */
  commonest(most: number, span: TrainingSpan): number[] {
    const least = leastSupport(span);
    const common = this.keys.filter((key) => this.#cases[key] >= least);
    return common.sort((a, b) => this.#cases[b] - this.#cases[a]).slice(0, most);
  }
}
