import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { ByteText, shortFloat } from "../../src/core/tables/byte-text.ts";
import { tableWriter } from "../../src/core/tables/write-table.ts";
import { file, scratch } from "../support/files.ts";
import { AWKWARD_TABLE } from "../support/written-tables.ts";

async function written(name, table = AWKWARD_TABLE) {
  await tableWriter(join(scratch, name))(table);
  return new Uint8Array(readFileSync(join(scratch, name)));
}

function textOf(write) {
  const out = new ByteText(4);
  write(out);
  return strFromU8(out.take());
}

test("a number with fixed decimals has the digits of toFixed, also next to a half", () => {
  const halves = fc.nat(2e6).map((whole) => (whole + 0.5) / 1e6);
  const values = fc.oneof(fc.double(), fc.double({ min: 0, max: 1 }), halves, fc.nat());
  fc.assert(
    fc.property(values, fc.constantFrom(0, 6, 9, 15), (value, decimals) => {
      return textOf((out) => out.fixed(value, decimals)) === value.toFixed(decimals);
    }),
    { numRuns: 500, seed: 1 },
  );
});

test("floats read back as themselves, the first time and when they are remembered", () => {
  const values = Float32Array.from(fc.sample(fc.float({ noNaN: true }), { numRuns: 2000, seed: 1 }), (value, at) =>
    at % 2 ? value : Math.sin(at) * 10 ** ((at % 26) - 14),
  );
  const twice = Float32Array.of(...values, ...values);
  const cells = textOf((out) => out.floats(twice, 44)).split(",");
  expect(twice.filter((value, at) => Math.fround(cells[at + 1]) !== value)).toHaveLength(0);
  expect(values.filter((value) => Math.fround(shortFloat(value)) !== value)).toHaveLength(0);
});

test("CSV has short numbers, empty cells for missing ones, and no formula", async () => {
  expect(strFromU8(await written("table.csv")).split("\n")).toEqual([
    'case,prefix,score,open,"amount, ""net""",\'=größe.1',
    "0017,1,0.250000,yes,0.1,",
    "'=cmd,20,0.000012346,,-11385.47,0",
    '"Zoë, <b> & ""c""",300,,,,16777216',
    "",
  ]);
});

test("Parquet has typed columns, exact ids and nulls", async () => {
  const { buffer } = await written("table.PARQUET");
  const types = parquetMetadata(buffer).schema.map(({ type }) => type);
  expect(types.slice(1)).toEqual(["BYTE_ARRAY", "INT32", "DOUBLE", "BOOLEAN", "FLOAT", "FLOAT"]);
  expect((await parquetReadObjects({ file: buffer })).map(Object.values)).toEqual([
    ["0017", 1, 0.25, true, Math.fround(0.1), null],
    ["=cmd", 20, 0.0000123456789, false, Math.fround(-11385.47), 0],
    ['Zoë, <b> & "c"', 300, null, false, null, 16777216],
  ]);
});

test("Parquet goes on over several row groups, and can have no rows", async () => {
  const columns = [{ name: "n", type: "whole", of: (n) => n }];
  const numbers = Array.from({ length: 100_002 }, (_, n) => n);
  const { buffer } = await written("long.parquet", { columns, batches: [numbers] });
  expect(parquetMetadata(buffer).row_groups).toHaveLength(2);
  expect(await parquetReadObjects({ file: buffer, rowStart: 100_000 })).toEqual([{ n: 100_000 }, { n: 100_001 }]);
  expect(await parquetReadObjects({ file: (await written("no.parquet", { columns, batches: [] })).buffer })).toEqual(
    [],
  );
});

test("a workbook has ids as text and numbers as numbers", async () => {
  const sheet = strFromU8(unzipSync(await written("table.xlsx"))["xl/worksheets/sheet1.xml"]);
  const cells = Array.from(
    sheet.matchAll(/<c r="(\w[23])".*?>(?:<v>(.*?)<|<is><t.*?>(.*?)<)/g),
    ([, at, number, text]) => [at, text ?? Number(number)],
  );
  expect(Object.fromEntries(cells)).toEqual({
    ...{ A2: "0017", B2: 1, C2: 0.25, D2: "yes", E2: 0.1 },
    ...{ A3: "=cmd", B3: 20, C3: 0.0000123456789, E3: -11385.47, F3: 0 },
  });
});

const failing = {
  *[Symbol.iterator]() {
    yield* AWKWARD_TABLE.batches;
    throw new Error("No more rows.");
  },
};

test.each([
  [1_048_576, 2, "1,048,576 rows, and a sheet has room for 1,048,575"],
  [3, 16_381, "16,385 columns, and a sheet has room for 16,384"],
  [100_000, 996, "100,000,000 cells"],
])("%i rows with %i floats are refused for Excel before any is read", async (rowCount, floats, refusal) => {
  const table = { ...AWKWARD_TABLE, rowCount, floats: { names: Array(floats).fill("x") }, batches: failing };
  await expect(written("large.xlsx", table)).rejects.toThrow(refusal);
});

test.each(["csv", "xlsx", "parquet"])("a failure leaves the old .%s file, and no draft", async (ending) => {
  const path = file("old", `kept.${ending}`);
  await expect(tableWriter(path)({ ...AWKWARD_TABLE, batches: failing })).rejects.toThrow("No more rows.");
  expect([readFileSync(path, "utf8"), readdirSync(scratch).filter((name) => name.endsWith(".tmp"))]).toEqual([
    "old",
    [],
  ]);
});

test.each(["scores.xls", "scores", "scores.csv.gz"])("the name %s is refused", (name) => {
  expect(() => tableWriter(name)).toThrow("ends in .csv, .xlsx or .parquet");
});
