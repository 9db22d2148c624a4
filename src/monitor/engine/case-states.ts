import type { Encoder } from "../../features/encoder.ts";
import type { CaseState } from "../../features/state/case-state.ts";
import { NO_BOX, PackedStates } from "../../features/state/packed-states.ts";
import { FEW_ENTRIES } from "../../features/state/person-activities.ts";
import { Executions } from "../../log/lifecycle.ts";
import type { RunningCase } from "./running-case.ts";

/** Keeps the features of running cases between their events: packed or, once that would take long, as they are. */
export class CaseStates {
  readonly #encoder: Encoder;
  readonly #scratch: CaseState;
  readonly #packed = new PackedStates();

  constructor(encoder: Encoder) {
    this.#encoder = encoder;
    this.#scratch = encoder.newState();
  }

  /** A case's state, which must be closed before another is opened. */
  open(running: RunningCase): CaseState {
    return running.state ?? this.#unpack(running, this.#scratch);
  }

  close(running: RunningCase): void {
    if (running.state) return;
    const state = this.#scratch;
    running.box = this.#packed.put(state, running.box);
    running.executions = state.executions.isIdle ? undefined : state.executions;
    if (running.executions) state.executions = new Executions();
    // All else in a state is bounded by the model, but a case may meet ever more people.
    const isLarge = state.done.count > FEW_ENTRIES;
    state.reset();
    if (!isLarge) return;
    running.state = this.#unpack(running, this.#encoder.newState());
    this.release(running);
  }

  release(running: RunningCase): void {
    this.#packed.release(running.box);
    running.box = NO_BOX;
  }

  #unpack({ box, executions }: RunningCase, state: CaseState): CaseState {
    if (box === NO_BOX) return state;
    this.#packed.take(box, state);
    if (executions) state.executions = executions;
    return state;
  }
}
