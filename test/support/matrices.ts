import { Random } from "../../src/core/random.ts";

/** The matrix of changes for dense rows, given as one array of rows for each case. */
export function matrixOf(cases) {
  const [caseStart, rowStart, feature, value] = [[0], [0], [], []];
  for (const rows of cases) {
    for (const [at, row] of rows.entries()) {
      for (const [column, cell] of row.entries()) {
        if (cell === (rows[at - 1]?.[column] ?? 0)) continue;
        feature.push(column);
        value.push(cell);
      }
      rowStart.push(feature.length);
    }
    caseStart.push(rowStart.length - 1);
  }
  return {
    features: cases[0][0].length,
    caseStart: Int32Array.from(caseStart),
    rowStart: Int32Array.from(rowStart),
    feature: Int32Array.from(feature),
    value: Float32Array.from(value),
  };
}

/** The reverse of `matrixOf`. */
export function denseCases({ features, caseStart, rowStart, feature, value }) {
  return Array.from({ length: caseStart.length - 1 }, (_, at) => {
    const current = new Array(features).fill(0);
    return Array.from({ length: caseStart[at + 1] - caseStart[at] }, (_, position) => {
      const row = caseStart[at] + position;
      for (let change = rowStart[row]; change < rowStart[row + 1]; change++) current[feature[change]] = value[change];
      return [...current];
    });
  });
}

/** Cases whose features hold small whole numbers, negative ones too, and change now and then. */
export function randomCases({ cases = 40, features = 6, longest = 10, seed = 1 } = {}) {
  const random = new Random(seed);
  return Array.from({ length: cases }, () => {
    let row = new Array(features).fill(0);
    return Array.from({ length: 1 + random.below(longest) }, (_, at) => {
      row = row.map((cell) => (random.chance(at ? 0.15 : 0.6) ? random.below(7) - 2 : cell));
      return row;
    });
  });
}
