import { once } from "node:events";
import { truncateSync } from "node:fs";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { strToU8, unzipSync, zipSync } from "fflate";
import { parquetMetadata } from "hyparquet";
import { ByteWriter } from "hyparquet-writer";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { label, readLabels, readLog } from "../../src/index.ts";
import { BIN, file, finished } from "../support/files.ts";
import { logOf } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";
import { parquetOf, workbookOf } from "../support/typed-tables.ts";

const SMALL_HEAP = ["--max-old-space-size=100", "--max-semi-space-size=16"];
const HEADER = "case,activity,time,note\n";
const xesOf = (inside, doctype = "") =>
  `<?xml version="1.0"?>${doctype}<log><trace><event>${inside}</event></trace></log>`;
const many = (count, piece) => Array.from({ length: count }, (_, at) => piece(at)).join("");

/** A workbook whose archive claims that its sheet unpacks to `bytes`. */
async function workbookClaiming(bytes) {
  const zip = Buffer.from(zipSync(unzipSync(await workbookOf({ Log: [["case"]] })), { level: 0 }));
  const entry = zip.lastIndexOf("xl/worksheets/sheet1.xml") - 46;
  zip.writeUInt32LE(bytes, entry + 24);
  return zip;
}

async function workbookWith(rows) {
  const parts = unzipSync(await workbookOf({ Log: [["case"]] }));
  parts["xl/worksheets/sheet1.xml"] = strToU8(`<worksheet><sheetData>${rows}</sheetData></worksheet>`);
  return zipSync(parts, { level: 0 });
}

/** A small workbook with cells in Excel's very last column. */
function workbookWithFarCells(rows) {
  return workbookWith(rows.map((row) => `<row r="${row}"><c r="XFD${row}"><v>1</v></c></row>`).join(""));
}

/** A small workbook in which every cell stands for the same long text. */
async function workbookRepeating(rows, columns) {
  const parts = unzipSync(await workbookWith(`<row>${'<c t="s"><v>0</v></c>'.repeat(columns)}</row>`.repeat(rows)));
  return zipSync({ ...parts, "xl/sharedStrings.xml": strToU8(`<sst><si><t>${"x".repeat(9e5)}</t></si></sst>`) });
}

/** A Parquet file of one row, whose footer claims `groups` row groups of `rows` rows each. */
function parquetClaiming(rows, groups = 1) {
  const bytes = parquetOf([
    ["case", "activity"],
    ["1", "A"],
  ]);
  const metadata = parquetMetadata(new Uint8Array(bytes).buffer);
  metadata.row_groups = Array(groups).fill({ ...metadata.row_groups[0], num_rows: BigInt(rows) });
  const writer = new ByteWriter();
  writer.appendBytes(bytes);
  writeMetadata(writer, metadata);
  return Buffer.concat([Buffer.from(writer.getBuffer()), Buffer.from("PAR1")]);
}

/** Gzip files can be joined, which spares packing all of it. */
const gzipOf = (start, piece, megabytes) =>
  Buffer.concat([gzipSync(start), ...Array(megabytes).fill(gzipSync(Buffer.alloc(2 ** 20, piece)))]);

test.each([
  ["a long value", () => `${HEADER}1,A,2024-01-01,${"x".repeat(1_000_001)}`, /value of over a million characters/],
  ["an endless row", () => `${HEADER}1,A,2024-01-01,"${"x\n".repeat(3e6)}`, /line 2.*over 4 million characters/],
  ["many columns", () => `case,activity,time${many(2000, (at) => `,c${at}`)}\n`, /over 2000 columns/],
  ["many XES keys", () => xesOf(many(2001, (at) => `<int key="k${at}" value="1"/>`)), /over 2000 different attributes/],
  ["an endless tag", () => xesOf(`<string key="a" value="${"x".repeat(5e6)}"/>`), /over 4 million characters/],
  ["deep nesting", () => `<log>${"<a>".repeat(1e5)}`, /nest over 64 deep/],
  ["a gzip bomb", () => gzipOf("<log>", "<a/>", 70), /unpacks to over 400 times/],
  ["a gzip of blank lines", () => gzipOf(HEADER, "\n", 70), /unpacks to over 400 times/],
  ["a file of blank lines", () => `${HEADER}${"\n".repeat(3e6)}`, /over 2 million rows are empty/],
  ["a huge row group", () => parquetClaiming(1e8), /row group of 100,000,000 rows/],
  ["a Parquet file of endless rows", () => parquetClaiming(1e6, 1001), /over 2 billion cells/],
  ["a huge workbook", () => workbookClaiming(600 * 2 ** 20), /unpacks to over 500 MB/],
  ["a workbook of 17 billion empty cells", () => workbookWithFarCells([1, 2 ** 20]), /over 2000 columns/],
  [
    "a workbook that fills the converter's memory",
    () => workbookWithFarCells(Array.from({ length: 9000 }, (_, at) => at + 1)),
    /far more memory than its size suggests/,
  ],
  ["an endless row of a workbook", () => workbookRepeating(1, 5), /line 1.*over 4 million characters/],
])("%s is refused within a heap of 100 MB", async (_, content, message) => {
  const args = [...SMALL_HEAP, BIN, "inspect", file(await content())];
  const { status, stderr } = finished(process.execPath, args, { timeout: 60_000 });
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test.each([
  ["Parquet file", "PAR1", /is over 2 GB/],
  ["workbook", "PK\x03\x04", /is over 500 MB/],
])("an oversized %s is refused without being read", async (_, magic, message) => {
  const path = file(magic);
  // It takes no room on the disk.
  truncateSync(path, 3 * 2 ** 30);
  let read = 0;
  const onProgress = ({ done }) => (read = done);
  await expect(readLog(path, { onProgress })).rejects.toThrow(message);
  expect(read).toBeLessThan(0.001);
});

test("a gzip of one label is refused before its lines are kept", async () => {
  await expect(readLabels(file(gzipOf("", "1\n", 70)))).rejects.toThrow(/unpacks to over 400 times/);
});

test("a log is read with a spreadsheet's million empty rows, and with any number of repeated headers", async () => {
  const log = await readLog(file(gzipSync(`${HEADER.repeat(5000)}1,A,2024-01-01,x\n${"\n".repeat(2 ** 20)}`)));
  expect([log.caseIds, log.notices]).toEqual([["1"], ["Skipped the repeated header on line 2, and 4,998 more."]]);
});

test.runIf(THOROUGH)("a workbook that is formatted down to its last row is read to the end", async () => {
  const path = file(await workbookWith(many(2 ** 20, (at) => `<row r="${at + 1}"/>`)));
  await expect(readLog(path)).rejects.toThrow(/is empty/);
});

// Time that is quadratic in these lengths runs into the limit of a test.
describe.each([
  ["spaces", `1${" ".repeat(900_000)}x`],
  ["digits", `${"1".repeat(900_000)}x`],
  ["accents", `a${"\u0301".repeat(450_000)}${"\u0316".repeat(450_000)}`],
])("a long text of %s", (_, text) => {
  test("is read as a value, an id, an activity and a column's name", async () => {
    const log = await readLog(file(`case,activity,time,${text},last\n${text},${text},2024-01-01,${text},z\n`));
    expect([log.caseIds, log.attributes.map(({ name }) => name)]).toEqual([[text], [text, "last"]]);
  });

  test("is refused as a time and as a label", async () => {
    await expect(readLog(file(`${HEADER}1,A,${text},x\n`))).rejects.toThrow(/line 2/);
    await expect(readLabels(file(`case,label\n1,${text}\n`))).rejects.toThrow(/is not a label/);
  });
});

test("a long word after < is not taken for XML", async () => {
  await expect(readLog(file(`<${"a".repeat(900_000)}`))).rejects.toThrow(/found no case column/);
});

test("a pattern with many stars is matched against a long name", async () => {
  const name = "a".repeat(1000);
  const path = file(`case,activity,${name},${name}B\n1,A,x,y\n`);
  expect((await readLog(path, { ignore: [`${"*a".repeat(20)}?*b`] })).layout.ignored).toEqual([`${name}B`]);
  await expect(readLog(path, { ignore: [`*${name}`] })).rejects.toThrow(/over 500 characters/);
});

test.runIf(THOROUGH)("a log with more text than the heap holds is refused before Node crashes", () => {
  const path = file(HEADER + many(150_000, (at) => `1,A,2024-01-01,${String(at).padEnd(1000, "x")}\n`));
  const { status, stderr } = finished(process.execPath, [...SMALL_HEAP, BIN, "inspect", path], { timeout: 60_000 });
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/more text than fits in memory.*--ignore/)]);
});

test("an endless rule is refused, and the deepest within the limit is read", async () => {
  const log = await logOf("A B");
  const nested = (depth) => label(log, { deviantIf: `${"(".repeat(depth)}Init[A]${")".repeat(depth)}` });
  expect(() => nested(1e5)).toThrow(/over 20000 characters/);
  expect(() => label(log, { deviantIf: `a${" ".repeat(19_990)}b` })).toThrow(/has no attribute/);
  expect(() => nested(9996)).toThrow(/fewer levels of parentheses/);
  expect(nested(199)[0].label).toBe("deviant");
});

test("entities are neither expanded nor fetched", async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests))).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  const named = (name) => `<string key="concept:name" value="${name}"/>`;
  const laughs = many(9, (at) => `<!ENTITY e${at} "${`&e${at + 1};`.repeat(10)}">`);
  for (const entities of [
    laughs,
    `<!ENTITY e0 SYSTEM "${url}">`,
    `<!ENTITY e0 SYSTEM "${pathToFileURL(file("x"))}">`,
  ]) {
    const path = file(xesOf(named("&e0;"), `<!DOCTYPE log [${entities}]>`));
    await expect(readLog(path)).rejects.toThrow(/undefined entity/);
  }
  const log = await readLog(file(xesOf(named("A"), `<!DOCTYPE log SYSTEM "${url}">`)));
  expect([log.activity.texts[1], requests]).toEqual(["A", 0]);
});
