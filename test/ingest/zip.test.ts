import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readLog } from "../../src/index.ts";
import { BIN, file, finished } from "../support/files.ts";
import { workbookOf } from "../support/typed-tables.ts";

const CSV = strToU8("case,activity\n1,A\n2,B\n");
const XES = `<log>${[1, 2].map((id) => `<trace><string key="concept:name" value="${id}"/></trace>`).join("")}</log>`;
const NOTE = strToU8("x");
const casesIn = async (archive) => (await readLog(file(archive))).caseIds;

test.each([
  ["CSV", CSV],
  ["CSV that is only stored", [CSV, { level: 0 }]],
  ["gzipped XES", gzipSync(XES)],
  [
    "a workbook",
    workbookOf({
      Log: [
        ["case", "activity"],
        ["1", "A"],
        ["2", "B"],
      ],
    }),
  ],
])("an archive gives the one log in it, as %s", async (_, content) => {
  const others = { "__MACOSX/data/._log": NOTE, "data/.DS_Store": NOTE, "README.txt": NOTE, "data/": new Uint8Array() };
  expect(await casesIn(zipSync({ ...others, "data/log": await content }))).toEqual(["1", "2"]);
});

test("an archive can come on standard input", () => {
  const { stdout } = finished(process.execPath, [BIN, "inspect", "-", "--json"], { input: zipSync({ a: CSV }) });
  expect(JSON.parse(stdout).cases).toBe(2);
});

/** Changes the byte that lies `distance` after a text. */
function changed(text, distance, value) {
  const archive = Buffer.from(zipSync({ "log.csv": CSV }, { level: 0 }));
  archive[archive.indexOf(text) + distance] = value;
  return archive;
}

test.each([
  ["several logs", zipSync({ "a.csv": CSV, "b.txt": CSV }), /several files: "a.csv", "b.txt"/],
  ["no log", zipSync({ "guide.pdf": NOTE }), /without a log/],
  ["a password", changed("PK\x01\x02", 8, 1), /"log.csv" has a password/],
  ["another method", changed("PK\x01\x02", 10, 9), /another method/],
  ["a changed byte", changed("1,A", 0, 0x33), /damaged or cut short/],
  ["no end", zipSync({ "log.csv": CSV }).subarray(0, 60), /damaged or cut short/],
])("an archive with %s is refused", (_, archive, message) => expect(casesIn(archive)).rejects.toThrow(message));

test("the limit on unpacking holds for an archive and the gzip file in it together", async () => {
  // Each layer shrinks it about a hundred times.
  const text = Array.from({ length: 4000 }, (_, at) => `<a>${String(at).padEnd(256)}</a>`).join("");
  const packed = Buffer.concat([gzipSync("<log>"), ...Array(70).fill(gzipSync(text))]);
  await expect(casesIn(zipSync({ "log.xes.gz": packed }))).rejects.toThrow(/unpacks to over 400 times/);
});
