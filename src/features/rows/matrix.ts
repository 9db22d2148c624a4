import type { Message } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import { Encoder } from "../encoder.ts";
import type { FeaturePlan } from "../plan.ts";
import type { CaseState } from "../state/case-state.ts";
import { LogEvents } from "./log-events.ts";
import { RowWriter } from "./row-writer.ts";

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
  const last = new Float32Array(caseStart.length - 1);
  for (let at = 0; at < last.length; at++) last[at] = values[caseStart[at + 1] - 1];
  return last;
}

/** A matrix of some of the cases. */
export function rowsOf(matrix: FeatureMatrix, cases: Int32Array): FeatureMatrix {
  const caseStart = new Int32Array(cases.length + 1);
  let changes = 0;
  for (let at = 0; at < cases.length; at++) {
    const first = matrix.caseStart[cases[at]];
    const end = matrix.caseStart[cases[at] + 1];
    caseStart[at + 1] = caseStart[at] + end - first;
    changes += matrix.rowStart[end] - matrix.rowStart[first];
  }
  const rowStart = new Int32Array(caseStart[cases.length] + 1);
  const [feature, value] = [new Int32Array(changes), new Float32Array(changes)];
  // Cases that follow each other are copied at once.
  for (let from = 0, to = 1, next = 0; from < cases.length; from = to++) {
    while (to < cases.length && cases[to] === cases[to - 1] + 1) to++;
    const firstRow = matrix.caseStart[cases[from]];
    const endRow = matrix.caseStart[cases[to - 1] + 1];
    const start = matrix.rowStart[firstRow];
    const end = matrix.rowStart[endRow];
    feature.set(matrix.feature.subarray(start, end), next);
    value.set(matrix.value.subarray(start, end), next);
    for (let row = 1; row <= endRow - firstRow; row++)
      rowStart[caseStart[from] + row] = next + matrix.rowStart[firstRow + row] - start;
    next += end - start;
  }
  return { features: matrix.features, caseStart, rowStart, feature, value };
}

const PART_CASES = 2048;

/** The rows of some cases, a few at a time, since a prediction takes a copy of what it is given. */
export function* inParts(
  matrix: FeatureMatrix,
  all: Int32Array,
): Generator<{ cases: Int32Array; part: FeatureMatrix }> {
  for (let from = 0; from < all.length; from += PART_CASES) {
    const cases = all.subarray(from, from + PART_CASES);
    yield { cases, part: rowsOf(matrix, cases) };
  }
}

const encoders = new WeakMap<FeaturePlan, Map<string, Encoder>>();

/** A second encoder for the same plan and columns would have to be set up, and compiled, all over again. */
function sharedEncoder(plan: FeaturePlan, log: EventLog): Encoder {
  const ofPlan = once(encoders, plan, () => new Map<string, Encoder>());
  const columns = { attributes: log.attributes.map(({ name }) => ({ name })) };
  return once(ofPlan, JSON.stringify(columns), () => new Encoder(plan, columns));
}

/** Encodes the cases of one log under a plan. */
export class LogEncoder {
  readonly encoder: Encoder;
  readonly notices: readonly Message[];
  readonly #log: EventLog;
  readonly #events: LogEvents;
  readonly #state: CaseState;

  constructor(log: EventLog, plan: FeaturePlan) {
    this.encoder = sharedEncoder(plan, log);
    this.#log = log;
    this.#events = new LogEvents(log, plan, this.encoder.features);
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
    const caseStart = new Int32Array(cases.length + 1);
    for (let at = 0; at < cases.length; at++) caseStart[at + 1] = caseStart[at] + (everyPrefix ? lengths[at] : 1);
    const rows = new RowWriter(caseStart[cases.length]);
    for (let at = 0; at < cases.length; at++) this.#encodeCase(cases[at], lengths[at], everyPrefix, rows);
    return { features: this.encoder.features.length, caseStart, ...rows.finish() };
  }

  #encodeCase(caseIndex: number, length: number, everyPrefix: boolean, rows: RowWriter): void {
    const { encoder } = this;
    const events = this.#events;
    const state = this.#state;
    state.reset();
    events.openCase(caseIndex);
    encoder.describe(state, events.event);
    for (let index = this.#log.caseStart[caseIndex], end = index + length; index < end; index++) {
      events.read(index);
      if (events.describesLate) encoder.describe(state, events.event);
      encoder.push(state, events.event);
      if (everyPrefix) rows.writeChanges(state);
    }
    if (!everyPrefix) rows.writeWhole(state);
  }
}
