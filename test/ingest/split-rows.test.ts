import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { type Dialect, splitBytes, splitText, textsOf } from "../../src/ingest/csv/split-rows.ts";
import { readLog } from "../../src/ingest/read-log.ts";
import { readSettings } from "../../src/ingest/settings.ts";
import { withTable } from "../../src/ingest/table/open-table.ts";
import { readTableLog } from "../../src/ingest/table/read-table-log.ts";
import { headerRow, isLogHeader } from "../../src/ingest/table/table-columns.ts";
import type { EventLog } from "../../src/log/log.ts";
import { file } from "../support/files.ts";

const dialects = fc.record<Dialect>({
  separator: fc.constantFrom(",", ";", "\t"),
  newline: fc.constantFrom("\n", "\r"),
});
const PIECES = [...'"""",,,;\t\n\n\r  ab\0\u00a0\u2003\u200b\u0085\u2c2c😀', '""', '","', '"\n', "x".repeat(15)];
const texts = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 60, size: "max" });

test("any text is cut as Papa Parse cuts it, also where its quotes are broken", () => {
  fc.assert(
    fc.property(texts, dialects, (start, dialect) => {
      // Papa Parse adds an empty row after a last line end, and none after this.
      const text = start.endsWith(dialect.newline) ? `${start}a` : start;
      const { separator: delimiter, newline } = dialect;
      const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline, fastMode: false });
      const split = splitBytes(Buffer.from(text), dialect, { isWhole: true });
      expect(splitText(text, dialect).rows).toEqual(data);
      expect(split.brokenRow).toBe(errors[0]?.row ?? -1);
      const lines = data.map(
        (_, row) =>
          row +
          data
            .slice(0, row + 1)
            .join()
            .split(newline).length,
      );
      expect([...split.lineEnds]).toEqual(lines);
    }),
    { numRuns: 2000 },
  );
});

test("a text gives the same rows wherever a chunk ends", () => {
  fc.assert(
    fc.property(texts, dialects, fc.nat(), (text, dialect, place) => {
      const bytes = Buffer.from(text);
      const whole = splitText(text, dialect);
      const first = splitBytes(bytes.subarray(0, place % (bytes.length + 1)), dialect, { isWhole: false });
      const second = splitText(bytes.toString("utf8", first.length), dialect);
      const firstRows = whole.rows.slice(0, first.cellEnds.length);
      expect(Array.from(first.cells, (cell) => textsOf(first)[cell])).toEqual(firstRows.flat());
      expect([...firstRows, ...second.rows]).toEqual(whole.rows);
      const laterBroken = second.brokenRow < 0 ? -1 : first.cellEnds.length + second.brokenRow;
      expect(first.brokenRow < 0 ? laterBroken : first.brokenRow).toBe(whole.brokenRow);
    }),
    { numRuns: 1000 },
  );
});

test("cells that differ in one character keep their texts, and repeated ones share theirs", () => {
  const cells = Array.from({ length: 40 }, (_, at) => `${"x".repeat(at)}y${"x".repeat(39 - at)}`);
  const [text, dialect] = [cells.map((cell) => `${cell},same\n`).join(""), { separator: ",", newline: "\n" } as const];
  expect(splitText(text, dialect).rows).toEqual(cells.map((cell) => [cell, "same"]));
  const distinct = textsOf(splitBytes(Buffer.from(text), dialect, { isWhole: true }));
  expect(distinct.filter((cell) => cell === "same")).toHaveLength(1);
});

const HEADER = "case,activity,time,note,amount";
const ODD_ROWS = [
  HEADER,
  "",
  " , ,,,",
  'c1, Pay ,2024-03-01T10:00:00+02:00,"two\nlines, ""quoted""" ,7',
  "case,Pay,2024-03-01T10:00:00Z,Pay,Pay",
  "c2,Pay,13/03/2024 10:00,  ,n/a",
  "c2,Pay,2024-03-01T10:00:00Z",
  "c2,Pay,2024-03-01T10:00:00Z,a,1,,",
  "c2,Pay,2024-03-01T10:00:00Z,a,1,2",
  ",Pay,2024-03-01T10:00:00Z,a,1",
  "c3, ,2024-03-01T10:00:00Z,a,1",
  "c3,Pay,,a,1",
  "c3,Pay,2024-02-30T10:00:00Z,a,1",
  'c3,Pay,2024-03-01T10:00:00Z,"a"b,1',
];
/** They fill three chunks. */
const USUAL_ROWS = Array.from(
  { length: 900 },
  (_, at) => `c${at >> 2},Step ${at % 7},2024-03-${10 + (at % 19)}T08:00:00Z,${"é".repeat(60 + (at % 9))},${at % 40}`,
);

function readRowByRow(path: string): Promise<EventLog> {
  return withTable(path, {}, { holds: "log", isHeader: isLogHeader, headerRow }, (source) =>
    readTableLog(
      {
        ...source,
        read: (onBatch, ...wanted) => source.read(({ rows, lines }) => onBatch({ rows, lines }), ...wanted),
      },
      readSettings(path, {}),
    ),
  );
}

test("reading by column gives the log, or the error, that reading row by row gives", async () => {
  const outcomeOf = (reading: Promise<EventLog>): Promise<unknown> =>
    reading.catch(({ code, message, fields }) => ({ code, message, fields }));
  const oddRows = fc.array(fc.tuple(fc.integer({ min: 380, max: 900 }), fc.constantFrom(...ODD_ROWS)), {
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(oddRows, fc.constantFrom("\n", "\r\n"), async (odd, newline) => {
      const rows = odd.reduce((all, [at, row]) => all.toSpliced(at, 0, row), USUAL_ROWS);
      const path = file([HEADER, ...rows].join(newline));
      expect(await outcomeOf(readLog(path))).toEqual(await outcomeOf(readRowByRow(path)));
    }),
    { numRuns: 30 },
  );
});
