import type { Cell } from "../table/cells.ts";
import type { Batch } from "../table/table-source.ts";

/** A batch in three flat parts, which go to another process far quicker than its rows and cells would. */
export interface PackedBatch {
  /** The kind of each cell, and a mark at the end of each row. */
  readonly kinds: Uint8Array;
  /** In the order of the kinds: numbers, the two parts of times, the lengths of texts, and the lines of rows. */
  readonly numbers: Float64Array;
  readonly text: string;
}

const Kind = {
  missing: 0,
  text: 1,
  number: 2,
  integer: 3,
  true: 4,
  false: 5,
  time: 6,
  briefTime: 7,
  rowEnd: 8,
} as const;

export function packed({ rows, lines }: Batch): PackedBatch {
  const kinds = new Uint8Array(rows.reduce((count, row) => count + row.length + 1, 0));
  const numbers = new Float64Array(2 * kinds.length);
  let [place, count, text] = [0, 0, ""];
  for (const [at, row] of rows.entries()) {
    for (const cell of row) {
      if (cell === null) kinds[place++] = Kind.missing;
      else if (typeof cell === "boolean") kinds[place++] = cell ? Kind.true : Kind.false;
      else if (typeof cell === "number") {
        kinds[place++] = Kind.number;
        numbers[count++] = cell;
      } else if (typeof cell === "object") {
        kinds[place++] = cell.brief ? Kind.briefTime : Kind.time;
        numbers[count++] = cell.wall;
        numbers[count++] = cell.offset;
      } else {
        const written = String(cell);
        kinds[place++] = typeof cell === "string" ? Kind.text : Kind.integer;
        numbers[count++] = written.length;
        text += written;
      }
    }
    kinds[place++] = Kind.rowEnd;
    numbers[count++] = lines[at];
  }
  return { kinds, numbers: numbers.subarray(0, count), text };
}

export function unpacked({ kinds, numbers, text }: PackedBatch): Batch {
  const [rows, lines]: [Cell[][], number[]] = [[], []];
  let [row, count, end] = [[] as Cell[], 0, 0];
  for (const kind of kinds) {
    if (kind === Kind.text || kind === Kind.integer) {
      const start = end;
      end += numbers[count++];
      row.push(kind === Kind.text ? text.slice(start, end) : BigInt(text.slice(start, end)));
    } else if (kind === Kind.number) row.push(numbers[count++]);
    else if (kind === Kind.time || kind === Kind.briefTime)
      row.push({ wall: numbers[count++], offset: numbers[count++], brief: kind === Kind.briefTime });
    else if (kind === Kind.rowEnd) {
      rows.push(row);
      lines.push(numbers[count++]);
      row = [];
    } else row.push(kind === Kind.missing ? null : kind === Kind.true);
  }
  return { rows, lines };
}
