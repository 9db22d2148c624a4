import { writeFileSync } from "node:fs";
import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { csvTable } from "../../src/ingest/csv/csv.ts";
import { isoTimesIn } from "../../src/ingest/csv/split-rows.ts";
import type { Sharing } from "../../src/ingest/csv/splits.ts";
import { bytesOf } from "../../src/ingest/io/byte-source.ts";
import { withText } from "../../src/ingest/io/text-source.ts";
import type { Cell } from "../../src/ingest/table/cells.ts";
import { Stamp, wallTime } from "../../src/ingest/time/stamp.ts";
import { parseStamp } from "../../src/ingest/time/timestamps.ts";
import { file } from "../support/files.ts";

const PURPOSE = { holds: "log", isHeader: (row: readonly string[]) => row[0] === "id", headerRow: () => 0 } as const;

/** Each row with its line first. `pause` gives threads the time to start. */
async function rowsIn(path: string, sharing?: Sharing, pause = 0): Promise<Cell[][]> {
  const all: Cell[][] = [];
  await withText(await bytesOf(path, "log", {}), "log", undefined, (text) =>
    csvTable(text, PURPOSE, sharing).read(({ rows, lines }) => {
      if (pause && !all.length) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
      all.push(...rows.map((row, at) => [lines[at], ...row]));
    }),
  );
  return all;
}

const cells = fc.string({ unit: fc.constantFrom(...'ab,"\n\né😀'), minLength: 1, maxLength: 12 });
const tables = fc.array(
  fc.tuple(
    cells.map((cell) => `x${cell}`),
    cells,
  ),
  { minLength: 1, maxLength: 30 },
);
const textOf = (rows: string[][]): string => Papa.unparse([["id", "note"], ...rows], { newline: "\n" });

function withLines(rows: string[][]): Cell[][] {
  let line = 2;
  return rows.map((row) => {
    line += row.join().split("\n").length;
    return [line - row.join().split("\n").length, ...row];
  });
}

test("a file gives the rows that were written, with their lines, wherever its parts end", () =>
  fc.assert(
    fc.asyncProperty(
      tables,
      fc.integer({ min: 1, max: 90 }),
      fc.constantFrom("", "\ufeff"),
      async (rows, size, mark) => {
        expect(await rowsIn(file(mark + textOf(rows)), { partBytes: size, workers: 0 })).toEqual(withLines(rows));
      },
    ),
    { numRuns: 60 },
  ));

const MANY = fc.sample(tables, { numRuns: 150, seed: 1 }).flat();

test("threads give the same rows", async () => {
  expect(await rowsIn(file(textOf(MANY)), { partBytes: 200, workers: 2 }, 300)).toEqual(withLines(MANY));
});

test("a fault in a late part names its line, and bytes that are no UTF-8 are refused there too", async () => {
  const text = `${textOf(MANY)}\n`;
  const sharing = { partBytes: 500, workers: 1 };
  await expect(rowsIn(file(`${text}1,"a"b\n2,c\n`), sharing)).rejects.toThrow(
    `line ${text.split("\n").length}: a quoted`,
  );
  const path = file(`id,note\n${"1,a\n".repeat(100_000)}`);
  writeFileSync(path, Buffer.from("2,caf\xe9\n", "latin1"), { flag: "a" });
  await expect(rowsIn(path, { partBytes: 1 << 17, workers: 0 })).rejects.toThrow(/not valid UTF-8/);
});

test("a time that the kernel reads is the one that the general parser reads", () => {
  const dates = fc.date({ min: new Date("1965"), max: new Date("2105"), noInvalidDate: true });
  const ends = fc.constantFrom("", "Z", ".5", ".123456789Z", "+05:30", ".25-03:00", "+24:00", " Z", ".", "\r");
  const slips = fc.option(fc.tuple(fc.nat(18), fc.constantFrom(..."01236 T/")), { freq: 2 });
  const stamp = new Stamp();
  let read = 0;
  fc.assert(
    fc.property(dates, ends, slips, (date, end, slip) => {
      const written = [...date.toISOString().slice(0, 19)];
      const text = (slip ? written.with(...slip) : written).join("") + end;
      const [wall, offset] = isoTimesIn(Buffer.from(text), Int32Array.of(0, text.length));
      if (Number.isNaN(wall)) return;
      read++;
      expect([true, wall, offset]).toEqual([
        parseStamp(text.trim(), stamp),
        wallTime(stamp, "day-first"),
        stamp.offset,
      ]);
    }),
    { numRuns: 3000 },
  );
  expect(read).toBeGreaterThan(500);
});
