// Cuts SQLite's records into values, and numbers them, so that JavaScript decodes those that repeat in a column once.
// src/ingest/database/sqlite-records.ts lays out the arrays and reads the results.
import { readIsoTime } from "../csv/iso-times";
import { int, setInt } from "../memory";

const SLOT_BITS = 13;
/** The latest number for each hash. A slot that is stale or overwritten only makes a value get a second number. */
const slots = memory.data(4 << SLOT_BITS);
const FIRST_BLOB = 12;
/** The lengths of the values of the types before it. Two types are not in use. */
const LENGTHS = memory.data<i32>([0, 1, 2, 3, 4, 6, 8, 8, 0, 0, -1, -1]);

/** Where the arrays may begin. */
export const freeFrom = __heap_base;
/** A byte for each column that SQLite allows, which the caller sets to 1 if times in it are to be read. */
export const isTimeColumn = memory.data(2000);
export let usedTimes = 0;

let bytes: usize = 0;
/** Four integers for each number: where its value starts, its type, its column, and whether all its bytes are ASCII. */
let spans: usize = 0;
let count = 1;
/** The next byte of the header that is being read. */
let inHeader = 0;

/**
 * Writes the number of each value to `cells`, `width` for each record: 0 for NULL, and for a time the complement of its
 * place in `times`. Returns how many numbers there are, or -1 if a record is broken. 16 bytes must be free after the bytes.
 */
export function splitRecords(
  bytesAt: usize,
  starts: usize,
  ends: usize,
  rows: i32,
  width: i32,
  cells: usize,
  spansAt: usize,
  times: usize,
): i32 {
  bytes = bytesAt;
  spans = spansAt;
  count = 1;
  usedTimes = 0;
  memory.fill(slots, 0, 4 << SLOT_BITS);
  // An unused slot points to number 0, whose type no value has.
  setInt(spans, 1, 0);
  for (let row = 0; row < rows; row++) {
    const start = int(starts, row);
    const end = int(ends, row);
    inHeader = start;
    const headerLength = nextInHeader();
    if (<u32>headerLength > <u32>(end - start)) return -1;
    let at = start + headerLength;
    for (let column = 0; column < width; column++) {
      // Rows from before a column was added end early.
      const type = inHeader < start + headerLength ? nextInHeader() : 0;
      if (type < 0) return -1;
      const length = type < FIRST_BLOB ? int(LENGTHS, type) : (type - FIRST_BLOB) >> 1;
      if (<u32>length > <u32>(end - at)) return -1;
      const from = bytes + <usize>at;
      const mayBeTime = load<u8>(isTimeColumn + column) !== 0 && type > FIRST_BLOB && (type & 1) === 1;
      const isTime = mayBeTime && readIsoTime(from, from + length, times + 16 * usedTimes);
      setInt(cells, row * width + column, isTime ? ~usedTimes++ : type === 0 ? 0 : numberOf(at, length, type, column));
      at += length;
    }
    if (at !== end) return -1;
  }
  return count;
}

/** An integer of seven bits to the byte; -1 if it is longer than any real one. */
function nextInHeader(): i32 {
  let value = 0;
  for (let taken = 0; taken < 5; taken++) {
    const byte = <i32>load<u8>(bytes + <usize>inHeader);
    inHeader++;
    if (byte < 128) return (value << 7) | byte;
    value = (value << 7) | (byte & 127);
  }
  return -1;
}

function numberOf(start: i32, length: i32, type: i32, column: i32): i32 {
  const address = bytes + <usize>start;
  // The shift drops what lies beyond a short value. One without bytes is told by its type.
  const beyond = <u64>max(64 - 8 * length, 0);
  const first = length === 0 ? 0 : load<u64>(address) << beyond;
  const last = length === 0 ? 0 : load<u64>(address + <usize>max(length - 8, 0)) << beyond;
  const slot = <i32>(mixed(mixed(<u64>(type + (column << 20)), first), last) >>> (64 - SLOT_BITS));
  const known = int(slots, slot);
  const isAlike = int(spans, 4 * known + 1) === type && int(spans, 4 * known + 2) === column;
  if (isAlike && isSame(bytes + <usize>int(spans, 4 * known), address, length)) return known;
  setInt(spans, 4 * count, start);
  setInt(spans, 4 * count + 1, type);
  setInt(spans, 4 * count + 2, column);
  setInt(spans, 4 * count + 3, <i32>isAscii(address, length));
  setInt(slots, slot, count);
  return count++;
}

function mixed(hash: u64, word: u64): u64 {
  // biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript keeps all 64 bits.
  return (rotl<u64>(hash, 29) ^ word) * 0x9e3779b97f4a7c15;
}

function isSame(first: usize, second: usize, length: i32): bool {
  for (; length > 0; length -= 16, first += 16, second += 16)
    if (ctz(~i8x16.bitmask(i8x16.eq(v128.load(first), v128.load(second)))) < min(length, 16)) return false;
  return true;
}

function isAscii(address: usize, length: i32): bool {
  for (; length > 0; length -= 16, address += 16)
    if (ctz(i8x16.bitmask(v128.load(address))) < min(length, 16)) return false;
  return true;
}
