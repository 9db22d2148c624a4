import { withRoom } from "../core/arrays.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { Encoder } from "./encoder.ts";
import { LogEvents } from "./log-events.ts";
import type { FeaturePlan } from "./plan.ts";
import type { CaseState } from "./state.ts";

/**
 * Feature rows, grouped by case. A row lists only the features that differ from the row before it; the first row of
 * a case starts from zeros. Few features change from one prefix to the next, so this is several times smaller than
 * a sparse matrix, and the learners work on the changes directly.
 */
export interface FeatureMatrix {
  readonly features: number;
  /** The rows of case `c` are `caseStart[c]` up to `caseStart[c + 1]`. */
  readonly caseStart: Int32Array;
  /** The changes of row `r` are `rowStart[r]` up to `rowStart[r + 1]`. */
  readonly rowStart: Int32Array;
  readonly feature: Int32Array;
  /** The feature's new value. */
  readonly value: Float32Array;
}

export function rowCount({ rowStart }: FeatureMatrix): number {
  return rowStart.length - 1;
}

export function caseCount({ caseStart }: FeatureMatrix): number {
  return caseStart.length - 1;
}

/** For each case, the entry of `values` at its last row. */
export function atLastRows(values: Float32Array, { caseStart }: FeatureMatrix): Float32Array {
  return Float32Array.from(caseStart.subarray(1), (end) => values[end - 1]);
}

/** Encodes the cases of one log under a plan. */
export class LogEncoder {
  readonly encoder: Encoder;
  readonly notices: readonly string[];
  readonly #log: EventLog;
  readonly #events: LogEvents;
  readonly #state: CaseState;

  constructor(log: EventLog, plan: FeaturePlan) {
    this.encoder = new Encoder(plan);
    this.#log = log;
    this.#events = new LogEvents(log, plan);
    this.#state = this.encoder.newState();
    this.notices = this.#events.notices;
  }

  /** One row for each case, after all of its events or after its first `lengths[i]`. */
  wholeCases(
    cases: Int32Array,
    lengths: Int32Array = cases.map((caseIndex) => caseLength(this.#log, caseIndex)),
  ): FeatureMatrix {
    return this.#encode(cases, lengths, false);
  }

  /** For each case, one row after each of its first `lengths[i]` events. */
  prefixes(cases: Int32Array, lengths: Int32Array): FeatureMatrix {
    return this.#encode(cases, lengths, true);
  }

  #encode(cases: Int32Array, lengths: Int32Array, everyPrefix: boolean): FeatureMatrix {
    const { encoder } = this;
    const [log, events, state] = [this.#log, this.#events, this.#state];
    const caseStart = new Int32Array(cases.length + 1);
    for (let at = 0; at < cases.length; at++) caseStart[at + 1] = caseStart[at] + (everyPrefix ? lengths[at] : 1);
    const rows = new RowWriter(caseStart[cases.length]);
    for (let at = 0; at < cases.length; at++) {
      const first = log.caseStart[cases[at]];
      const end = first + lengths[at];
      state.reset();
      events.openCase(cases[at]);
      encoder.describe(state, events.event);
      for (let index = first; index < end; index++) {
        events.read(index);
        if (events.describesLate) encoder.describe(state, events.event);
        encoder.push(state, events.event);
        if (everyPrefix) rows.write(state);
      }
      if (!everyPrefix) rows.write(state, true);
    }
    return { features: encoder.features.length, caseStart, ...rows.finish() };
  }
}

class RowWriter {
  readonly #rowStart: Int32Array;
  #feature: Int32Array;
  #value: Float32Array;
  #rows = 0;

  constructor(rows: number) {
    this.#rowStart = new Int32Array(rows + 1);
    this.#feature = new Int32Array(16 * rows);
    this.#value = new Float32Array(16 * rows);
  }

  write(state: CaseState, skipZeros = false): void {
    let end = this.#rowStart[this.#rows];
    if (end + state.changedCount > this.#value.length) {
      this.#feature = withRoom(this.#feature, end + state.changedCount);
      this.#value = withRoom(this.#value, end + state.changedCount);
    }
    const feature = this.#feature;
    const value = this.#value;
    for (let at = 0; at < state.changedCount; at++) {
      feature[end] = state.changed[at];
      value[end] = state.values[state.changed[at]];
      if (!skipZeros || value[end] !== 0) end++;
    }
    this.#rowStart[++this.#rows] = end;
    state.clearChanges();
  }

  finish(): Pick<FeatureMatrix, "rowStart" | "feature" | "value"> {
    const end = this.#rowStart[this.#rows];
    return { rowStart: this.#rowStart, feature: this.#feature.subarray(0, end), value: this.#value.subarray(0, end) };
  }
}
