import { batchNorm, dense, dropout, type Layer, type Site, sequence, sparseInput, tanh, withSkip } from "./layers.ts";
import { lstm } from "./lstm-layer.ts";
import type { SparseRows } from "./sparse-rows.ts";

/** A network from rows to margins. Its examples are single rows, or whole cases if it is recurrent. */
export interface Network extends Layer<Int32Array> {
  /** Prepares a batch of examples, and returns its rows in the order that `forward` needs. */
  rowsOf(examples: Int32Array, carried?: readonly Float32Array[]): Int32Array;
}

export type Architecture = "residual" | "lstm";

export const LSTM_UNITS = 64;
const EMBEDDING = 32;
const LSTM_DROPOUT = 0.3;
const BLOCKS = 3;
const BLOCK_UNITS = 128;
const BLOCK_DROPOUT = 0.25;

// Model files store weights in the order in which these functions build their layers.
export const ARCHITECTURES: Record<Architecture, (site: Site, data: SparseRows) => Network> = {
  /** Folino et al.: three residual blocks, each of two building blocks with a skip around the second. */
  residual(site, data) {
    const width = BLOCK_UNITS;
    const buildingBlock = <Input>(connection: Layer<Input>): Layer<Input> =>
      sequence(connection, tanh(site, width), batchNorm(site, width), dropout(site, width, BLOCK_DROPOUT));
    const residualBlock = <Input>(connection: Layer<Input>): Layer<Input> =>
      sequence(buildingBlock(connection), withSkip(site, width, buildingBlock(dense(site, width, width))));
    const layers = sequence(
      residualBlock(sparseInput(site, data, width, 1 / Math.sqrt(data.features))),
      ...Array.from({ length: BLOCKS - 1 }, () => residualBlock(dense(site, width, width))),
      dense(site, width, 1),
    );
    return { ...layers, rowsOf: (rows) => rows };
  },

  /** Peeperkorn et al.: an LSTM over embedded events, here with an output at every step. */
  lstm(site, data) {
    const embedding = sequence(sparseInput(site, data, EMBEDDING, 0.1), dropout(site, EMBEDDING, LSTM_DROPOUT));
    const gateSums = dense(site, EMBEDDING, 4 * LSTM_UNITS);
    // Forget gates start out open, so that early events can reach the loss at late ones.
    site.parameters.tensors.at(-1)?.values.fill(1, LSTM_UNITS, 2 * LSTM_UNITS);
    const memory = lstm(site, LSTM_UNITS);
    const layers = sequence(
      embedding,
      gateSums,
      memory,
      dropout(site, LSTM_UNITS, LSTM_DROPOUT),
      dense(site, LSTM_UNITS, 1),
    );
    const { caseStart } = data;
    const lengthOf = (caseIndex: number): number => caseStart[caseIndex + 1] - caseStart[caseIndex];
    const rowsOf = (cases: Int32Array, carried?: readonly Float32Array[]): Int32Array => {
      const longestFirst = cases.toSorted((a, b) => lengthOf(b) - lengthOf(a));
      const rows: number[] = [];
      const casesAtStep: number[] = [];
      for (let step = 0, count = cases.length; step < lengthOf(longestFirst[0]); step++) {
        while (lengthOf(longestFirst[count - 1]) <= step) count--;
        for (let at = 0; at < count; at++) rows.push(caseStart[longestFirst[at]] + step);
        casesAtStep.push(count);
      }
      Object.assign(memory, { casesAtStep, carried });
      return Int32Array.from(rows);
    };
    return { ...layers, rowsOf };
  },
};

/** The most rows that `batchSize` examples can have. */
export function batchCapacity(architecture: Architecture, { caseStart }: SparseRows, batchSize: number): number {
  if (architecture === "residual") return batchSize;
  const lengths = caseStart.subarray(1).map((end, caseIndex) => end - caseStart[caseIndex]);
  return lengths
    .sort()
    .subarray(-batchSize)
    .reduce((total, length) => total + length, 0);
}

/** Writes the margins of the examples' rows to their places in `margins`. */
export function scoreExamples(
  network: Network,
  examples: Int32Array,
  batchSize: number,
  margins: Float32Array,
): Float32Array {
  for (let from = 0; from < examples.length; from += batchSize) {
    const rows = network.rowsOf(examples.subarray(from, from + batchSize));
    const output = network.forward(rows, rows.length, false);
    for (let at = 0; at < rows.length; at++) margins[rows[at]] = output[at];
  }
  return margins;
}
