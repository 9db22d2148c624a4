import { withRoom } from "../../core/arrays.ts";
import type { EncodedEvent } from "../../features/state/case-state.ts";
import { NO_BOX, PackedStates } from "../../features/state/packed-states.ts";
import { type Normality, Unusualness } from "../../normality/unusual/unusualness.ts";
import type { RunningCase } from "./running-case.ts";

/** Follows how unusual running cases are. Each event adds a row, as it does for the classifier. */
export class UnusualRows {
  readonly unusualness: Unusualness;
  readonly #packed = new PackedStates();
  #margins: Float32Array = new Float32Array(1024);
  /** The surprises of each row, from which the reasons of an alarm follow. */
  #surprises: Float64Array = new Float64Array(0);
  #rows = 0;

  constructor(normality: Normality) {
    this.unusualness = new Unusualness(normality);
  }

  push(running: RunningCase, event: EncodedEvent): void {
    const { unusualness } = this;
    const { walker, first, end } = unusualness;
    const { state } = walker.history;
    state.reset();
    if (running.historyBox !== NO_BOX) this.#packed.take(running.historyBox, state);
    walker.push(event);
    running.historyBox = this.#packed.put(state, running.historyBox);
    const row = this.#rows++;
    this.#margins = withRoom(this.#margins, this.#rows);
    this.#surprises = withRoom(this.#surprises, this.#rows * (end - first));
    this.#margins[row] = unusualness.margin();
    this.#surprises.set(unusualness.current(), row * (end - first));
  }

  /** The log-odds of each row since the last call. */
  finish(): Float32Array {
    const margins = this.#margins.subarray(0, this.#rows);
    this.#rows = 0;
    return margins;
  }

  /** Of a row of the last `finish`. */
  surprisesAt(row: number): Float64Array {
    const size = this.unusualness.end - this.unusualness.first;
    return this.#surprises.subarray(row * size, (row + 1) * size);
  }

  release({ historyBox }: RunningCase): void {
    this.#packed.release(historyBox);
  }
}
