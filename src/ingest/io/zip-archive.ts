// Finds the log in a zip archive. fflate lists an archive only once all of it is in memory, so this reads the list itself.
import { InputError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/words.ts";
import { partOf } from "./seekable-file.ts";

export interface ZipEntry {
  readonly name: string;
  readonly isDeflated: boolean;
  readonly checksum: number;
  /** Where its packed bytes lie in the archive. */
  readonly start: number;
  readonly end: number;
}

interface ListedEntry extends Pick<ZipEntry, "name" | "checksum"> {
  readonly isEncrypted: boolean;
  readonly method: number;
  readonly packedSize: number;
  readonly headerStart: number;
}

// The places and numbers are those of PKWARE's APPNOTE.TXT, section 4.3.
const METHOD = { stored: 0, deflated: 8 };
const IN_ZIP64 = 0xffffffff;
/** The record that ends an archive, with the longest comment, and the two of Zip64 before it. */
const TAIL_BYTES = 22 + 0xffff + 20 + 56;
const MOST_LIST_BYTES = 2 ** 24;

/** A workbook, or another document that is a zip archive inside, has one of these. */
const OF_DOCUMENT = /^(xl\/workbook\.xml|\[Content_Types\]\.xml|mimetype)$/;
/** Folders, and what macOS and Windows add to them. */
const OF_SYSTEM = /\/$|(^|\/)(__MACOSX\/|\.[^./]|thumbs\.db$|desktop\.ini$)/i;
const DESCRIPTION = /(^|\/)(read_?me|licen[cs]e)[^/]*$|\.(md|pdf|html?|docx?|png|jpe?g)$/i;

/** The one file in an archive. Undefined for a workbook, and for an archive whose list of files cannot be read. */
export function onlyEntry(descriptor: number, size: number, file: string): ZipEntry | undefined {
  const all = entriesOf(descriptor, size);
  if (!all || all.some(({ name }) => OF_DOCUMENT.test(name))) return undefined;
  const files = all.filter(({ name, packedSize }) => packedSize && !OF_SYSTEM.test(name) && !DESCRIPTION.test(name));
  const names = files.map(({ name }) => name);
  if (!files.length)
    throw new InputError("empty-archive", `${file} is a zip archive without a log or a table. Check what it holds.`, {
      file,
    });
  if (files.length > 1)
    throw new InputError(
      "several-files-in-archive",
      `${file} is a zip archive with several files: ${listed(names, 10)}. Unpack it, and name the ones to read.`,
      { file, files: names.slice(0, 100) },
    );
  const [{ name, checksum, isEncrypted, method, packedSize, headerStart }] = files;
  if (isEncrypted || !Object.values(METHOD).includes(method)) {
    const problem = isEncrypted ? "has a password" : "is packed by another method than Deflate";
    throw new InputError("unreadable-archive", `${file}: ${quoted(name)} ${problem}. Unpack it first.`, { file });
  }
  if (headerStart + packedSize > size) return undefined;
  const header = partOf(descriptor, headerStart, headerStart + 30);
  const start = headerStart + header.length + header.readUInt16LE(26) + header.readUInt16LE(28);
  return { name, checksum, isDeflated: method === METHOD.deflated, start, end: start + packedSize };
}

function entriesOf(descriptor: number, size: number): ListedEntry[] | undefined {
  const tail = partOf(descriptor, Math.max(0, size - TAIL_BYTES), size);
  const [end, end64] = ["PK\x05\x06", "PK\x06\x06"].map((signature) => tail.lastIndexOf(signature));
  const isZip64 = end64 >= 0 && tail.toString("latin1", end - 20, end - 16) === "PK\x06\x07";
  try {
    const length = isZip64 ? Number(tail.readBigUInt64LE(end64 + 40)) : tail.readUInt32LE(end + 12);
    const start = isZip64 ? Number(tail.readBigUInt64LE(end64 + 48)) : tail.readUInt32LE(end + 16);
    if (end < 0 || length > MOST_LIST_BYTES || start + length > size) return undefined;
    return entriesIn(partOf(descriptor, start, start + length));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function entriesIn(list: Buffer): ListedEntry[] | undefined {
  const entries: ListedEntry[] = [];
  for (let at = 0; at < list.length; ) {
    if (list.toString("latin1", at, at + 4) !== "PK\x01\x02") return undefined;
    const nameEnd = at + 46 + list.readUInt16LE(at + 28);
    const extraEnd = nameEnd + list.readUInt16LE(at + 30);
    const [, packedSize, headerStart] = widened(
      [24, 20, 42].map((field) => list.readUInt32LE(at + field)),
      list.subarray(nameEnd, extraEnd),
    );
    entries.push({
      name: list.toString("utf8", at + 46, nameEnd).replaceAll("\\", "/"),
      isEncrypted: (list[at + 8] & 1) === 1,
      method: list.readUInt16LE(at + 10),
      checksum: list.readUInt32LE(at + 16),
      packedSize,
      headerStart,
    });
    at = extraEnd + list.readUInt16LE(at + 32);
  }
  return entries;
}

/** Numbers that do not fit in 32 bits follow each other in the extra field that has the id 1. */
function widened(numbers: readonly number[], extra: Buffer): readonly number[] {
  if (!numbers.includes(IN_ZIP64)) return numbers;
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let taken = 0;
  return numbers.map((number) => (number === IN_ZIP64 ? Number(extra.readBigUInt64LE(at + 4 + 8 * taken++)) : number));
}
