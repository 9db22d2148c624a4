/** A table with a column of each kind, whose names and values a spreadsheet might change. */
export const AWKWARD_TABLE = {
  name: "Scores",
  columns: [
    { name: "case", type: "text", of: (row) => row[0] },
    { name: "prefix", type: "whole", of: (row) => row[1] },
    { name: "score", type: "score", of: (row) => row[2] },
    { name: "open", type: "flag", of: (row) => row[3] },
  ],
  floats: { names: ['amount, "net"', "=größe.1"], of: (row) => Float32Array.from(row.slice(4)) },
  rowCount: 3,
  batches: [
    [["0017", 1, 0.25, true, 0.1, Number.NaN]],
    [
      ["=cmd", 20, 0.0000123456789, false, -11385.47, 0],
      ['Zoë, <b> & "c"', 300, undefined, false, Number.NaN, 2 ** 24],
    ],
  ],
};
