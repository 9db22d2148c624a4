import { closeSync, openSync, statSync } from "node:fs";
import fc from "fast-check";
import { parquetMetadata } from "hyparquet";
import { ByteWriter, parquetWriteBuffer } from "hyparquet-writer";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { expect, onTestFinished, test } from "vitest";
import { readLog } from "../../src/index.ts";
import { footerOf } from "../../src/ingest/parquet/footer.ts";
import { parquetTable } from "../../src/ingest/parquet/parquet.ts";
import { threadedBlocks } from "../../src/ingest/parquet/threaded-blocks.ts";
import { cellText } from "../../src/ingest/table/cells.ts";
import { withTable } from "../../src/ingest/table/open-table.ts";
import { file } from "../support/files.ts";
import { eventsOf } from "../support/logs.ts";

/** The columns are written as their physical types, and get the rest of their description afterwards. */
function parquetWith(columns, { footer = {}, ...options } = {}) {
  const root = { name: "root", num_children: columns.length };
  const elements = columns.map(({ data: _, encoding: __, ...element }) => ({
    repetition_type: "OPTIONAL",
    ...element,
  }));
  const schema = [root, ...elements.map(({ converted_type: _, logical_type: __, ...physical }) => physical)];
  const columnData = columns.map(({ name, data, encoding }) => ({ name, data, encoding }));
  const bytes = parquetWriteBuffer({ columnData, schema, statistics: false, ...options });
  const writer = new ByteWriter();
  writer.appendBuffer(bytes);
  const described = elements.map(({ stands_for: type, ...element }) => ({ ...element, type: type ?? element.type }));
  writeMetadata(writer, { ...parquetMetadata(bytes), schema: [root, ...described], ...footer });
  return file(Buffer.concat([Buffer.from(writer.getBuffer()), Buffer.from("PAR1")]));
}

async function rowsIn(path) {
  const all = [];
  await withTable(path, {}, { holds: "log" }, (table) => table.read(({ rows }) => all.push(...rows)));
  return all;
}

const hex = (...texts) => texts.map((text) => new Uint8Array(Buffer.from(text, "hex")));
const words = (name, ...texts) => ({ name, type: "BYTE_ARRAY", data: texts.map((text) => text && Buffer.from(text)) });
const fixed = (length) => ({ type: "FIXED_LEN_BYTE_ARRAY", type_length: length });

test.each([
  [
    "floats",
    { type: "FLOAT", data: [12345678, 12345679, 0.1, 1234.5677] },
    ["12345678", "12345679", "0.1", "1234.5677"],
  ],
  [
    "bytes",
    { type: "BYTE_ARRAY", data: hex("ff", "fe", "20", "0041", "c3a9") },
    ["0xff", "0xfe", "0x20", "0x0041", "é"],
  ],
  ["bytes of one length", { ...fixed(2), data: hex("4120", "2041", "4141") }, ["0x4120", "0x2041", "AA"]],
  ["broken text", { type: "BYTE_ARRAY", converted_type: "UTF8", data: hex("41ff", "41fe") }, ["0x41ff", "0x41fe"]],
  ["intervals", { ...fixed(12), converted_type: "INTERVAL", data: hex("000000000100000040771b00") }, ["24.5"]],
  ["BSON", { type: "BYTE_ARRAY", converted_type: "BSON", data: hex("0500000000") }, ["0x0500000000"]],
  ["unsigned integers", { type: "INT64", converted_type: "UINT_64", data: [-1n] }, ["18446744073709551615"]],
  ["small decimals", { type: "INT32", converted_type: "DECIMAL", scale: 2, data: [-5, 1200] }, ["-0.05", "12"]],
  ["times of day", { type: "INT32", converted_type: "TIME_MILLIS", data: [34_200_000] }, ["09:30:00.000"]],
  ["dates", { type: "INT32", converted_type: "DATE", data: [19_783] }, ["2024-03-01T00:00:00.000"]],
])("a column of %s keeps its values", async (_, column, texts) => {
  expect((await rowsIn(parquetWith([{ name: "x", ...column }]))).flat().map(cellText)).toEqual(texts);
});

test("events that are microseconds apart keep their order, and whole milliseconds stay whole", async () => {
  const noon = BigInt(Date.UTC(2024, 2, 1, 12)) * 1_000_000n;
  const logical_type = { type: "TIMESTAMP", isAdjustedToUTC: true, unit: "NANOS" };
  const time = { name: "time", type: "INT64", logical_type, data: [1000n, 2000n, 0n].map((more) => noon + more) };
  const log = await readLog(parquetWith([words("case", "1", "1", "1"), words("activity", "B", "C", "A"), time]));
  expect([eventsOf(log).map(({ activity }) => activity), log.time[0]]).toEqual([
    ["A", "B", "C"],
    Date.UTC(2024, 2, 1, 12),
  ]);
});

test("an INT96 time is an instant, unless its writer keeps local times", async () => {
  // Noon in nanoseconds, and 1 March 2024 as a Julian day.
  const time = { name: "time", ...fixed(12), stands_for: "INT96", data: hex("0080a7484a270000d38a2500") };
  const timeBy = async (created_by) => {
    const path = parquetWith([words("case", "1"), words("activity", "A"), time], { footer: { created_by } });
    return eventsOf(await readLog(path, { timeZone: "Europe/Berlin" }))[0].time;
  };
  expect([await timeBy("parquet-mr"), await timeBy("impala version 4")]).toEqual([
    "2024-03-01T12:00:00.000Z",
    "2024-03-01T11:00:00.000Z",
  ]);
});

const gaps = (values) => fc.option(values, { freq: 4 });
const ROW = fc.tuple(
  fc.integer(),
  gaps(fc.stringMatching(/^[a-c]{1,6}$/)),
  gaps(fc.bigInt(-9n, 9n)),
  gaps(fc.boolean()),
);
const ROWS = fc.sample(ROW, { numRuns: 3000, seed: 1 });
const columnsIn = (encodings) =>
  ["INT32", "BYTE_ARRAY", "INT64", "BOOLEAN"].map((type, at) => ({
    name: `c${at}`,
    type,
    encoding: encodings[at],
    data: ROWS.map((row) => (typeof row[at] === "string" ? Buffer.from(row[at]) : row[at])),
  }));

test.each([
  ["plain", Array(4).fill("PLAIN")],
  ["dictionary", ["RLE_DICTIONARY", "RLE_DICTIONARY", "RLE_DICTIONARY", "RLE"]],
  ["delta", ["BYTE_STREAM_SPLIT", "DELTA_BYTE_ARRAY", "DELTA_BINARY_PACKED", "PLAIN"]],
])("%s pages give back what was written, over several pages and row groups", async (_, encodings) => {
  expect(await rowsIn(parquetWith(columnsIn(encodings), { rowGroupSize: 1300, pageSize: 900 }))).toEqual(ROWS);
});

test("a thread gives each block once and in order, and passes on the damage that it meets", async () => {
  const path = parquetWith(columnsIn([]).slice(0, 1), { rowGroupSize: 100 });
  const source = { name: "log", descriptor: openSync(path), size: statSync(path).size };
  onTestFinished(() => closeSync(source.descriptor));
  const footer = footerOf(source, source.size);
  const values = async () => {
    const all = [];
    for await (const block of threadedBlocks({ file: source, footer }, parquetTable(source, footer), () => false))
      all.push(...Array.from(block.cells, (cell) => block.values[cell]));
    return all;
  };
  expect(await values()).toEqual(ROWS.map(([first]) => first));
  footer.row_groups[25].columns[0].meta_data.total_compressed_size = 10n ** 9n;
  await expect(values()).rejects.toThrow(/outside the file/);
});

test("a nested column is JSON text, between columns that are not", async () => {
  const columnData = [
    { name: "a", data: [1, 2] },
    { name: "b", data: [[{ x: 1, y: 2 }], null] },
    { name: "c", data: [3, 4] },
  ];
  const leaf = (name) => ({ name, type: "INT32", repetition_type: "REQUIRED" });
  const list = [
    { name: "b", repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", repetition_type: "REQUIRED", num_children: 2 },
  ];
  const schema = [{ name: "root", num_children: 3 }, leaf("a"), ...list, leaf("x"), leaf("y"), leaf("c")];
  expect(await rowsIn(file(Buffer.from(parquetWriteBuffer({ columnData, schema }))))).toEqual([
    [1, '[{"x":1,"y":2}]', 3],
    [2, null, 4],
  ]);
});

test("a footer that claims long lists is refused before room is made for them", async () => {
  const footer = Buffer.from(`19${"f9ffffff0f".repeat(200)}`, "hex");
  const length = Buffer.from(Uint32Array.of(footer.length).buffer);
  const path = file(Buffer.concat([Buffer.from("PAR1"), footer, length, Buffer.from("PAR1")]));
  await expect(rowsIn(path)).rejects.toMatchObject({ code: "damaged-file" });
});

test("a pattern decides how text is read, and leaves typed times as they are", async () => {
  const options = { dateFormat: "YYYY-DD-MM HH:mm:ss" };
  const typed = {
    name: "time",
    type: "INT64",
    converted_type: "TIMESTAMP_MILLIS",
    data: [BigInt(Date.UTC(2024, 2, 1))],
  };
  const paths = [typed, words("time", "2024-01-03 00:00:00")].map((time) =>
    parquetWith([words("case", "1"), words("activity", "A"), time]),
  );
  for (const path of [...paths, file("case,activity,time\n1,A,2024-01-03 00:00:00")])
    expect((await readLog(path, options)).time[0]).toBe(Date.UTC(2024, 2, 1));
});
