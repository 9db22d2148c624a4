import { once } from "node:events";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { label, readLog } from "../src/index.ts";
import { BIN, file, finished } from "./support/files.ts";
import { logOf } from "./support/logs.ts";
import { workbookOf } from "./support/typed-tables.ts";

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

/** A workbook of a few hundred bytes with one cell in Excel's very last row and column. */
async function workbookWithFarCell() {
  const parts = unzipSync(await workbookOf({ Log: [["case"]] }));
  const cell = (row, column) => `<row r="${row}"><c r="${column}${row}"><v>1</v></c></row>`;
  parts["xl/worksheets/sheet1.xml"] = strToU8(
    `<worksheet><sheetData>${cell(1, "A")}${cell(1048576, "XFD")}</sheetData></worksheet>`,
  );
  return zipSync(parts);
}

test.each([
  ["a long value", () => `${HEADER}1,A,2024-01-01,${"x".repeat(1_000_001)}`, /value of over a million characters/],
  ["an endless row", () => `${HEADER}1,A,2024-01-01,"${"x\n".repeat(3e6)}`, /line 2.*over 4 million characters/],
  ["many columns", () => `case,activity,time${many(2000, (at) => `,c${at}`)}\n`, /over 2000 columns/],
  ["many XES keys", () => xesOf(many(2001, (at) => `<int key="k${at}" value="1"/>`)), /over 2000 different attributes/],
  ["an endless tag", () => xesOf(`<string key="a" value="${"x".repeat(5e6)}"/>`), /over 4 million characters/],
  ["deep nesting", () => `<log>${"<a>".repeat(1e5)}`, /nest over 64 deep/],
  ["a gzip bomb", () => gzipSync(`<log>${`<a/>${" ".repeat(1e6)}`.repeat(70)}`), /unpacks to over 400 times/],
  ["a huge workbook", () => workbookClaiming(600 * 2 ** 20), /unpacks to over 500 MB/],
  ["a workbook of 17 billion empty cells", workbookWithFarCell, /far more memory than its size suggests/],
])("%s is refused within a heap of 100 MB", async (_, content, message) => {
  const args = [...SMALL_HEAP, BIN, "inspect", file(await content())];
  const { status, stderr } = finished(process.execPath, args, { timeout: 60_000 });
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test("a log with more text than the heap holds is refused before Node crashes", () => {
  const path = file(HEADER + many(150_000, (at) => `1,A,2024-01-01,${String(at).padEnd(1000, "x")}\n`));
  const { status, stderr } = finished(process.execPath, [...SMALL_HEAP, BIN, "inspect", path], { timeout: 60_000 });
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/more text than fits in memory.*--ignore/)]);
});

test("an endless rule is refused, and the deepest within the limit is read", async () => {
  const log = await logOf("A B");
  const nested = (depth) => label(log, { deviantIf: `${"(".repeat(depth)}Init[A]${")".repeat(depth)}` });
  expect(() => nested(1e5)).toThrow(/over 4000 characters/);
  expect(nested(1996)[0].label).toBe("deviant");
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
