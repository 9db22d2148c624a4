// Numbers the cells of a text, so that JavaScript makes one string for those that repeat in a column.
import { int, setInt } from "../memory";

const QUOTE = 0x22;
const SLOT_BITS = 14;
/** The latest number for each hash. A slot that is stale or overwritten only makes a text get a second number. */
const slots = memory.data(4 << SLOT_BITS);

/** Three integers for each number: the address of its text, its length, and its kind. */
let spans: usize = 0;
/** Number 0 is the empty cell. */
export let distinctCount = 1;

export function startNumbering(spansAt: usize): void {
  spans = spansAt;
  distinctCount = 1;
  // An unused slot points to number 0, which no kind may match.
  setInt(spans, 2, -1);
}

/** Cells share a number only if they have the same text and the same `kind`, which is odd if "" stands for a quote. */
export function numberOf(address: usize, length: i32, kind: i32): i32 {
  if (!length) return 0;
  const slot = slotOf(address, length, kind);
  const known = int(slots, slot);
  const isAlike = known < distinctCount && int(spans, 3 * known + 2) === kind && int(spans, 3 * known + 1) === length;
  if (isAlike && isSame(int(spans, 3 * known), address, length)) return known;
  const added = distinctCount++;
  setInt(spans, 3 * added, <i32>address);
  setInt(spans, 3 * added + 1, length);
  setInt(spans, 3 * added + 2, kind);
  setInt(slots, slot, added);
  return added;
}

/**
 * Writes the texts of the first `count` numbers one after another, and returns how many bytes they take.
 * `ends` gets the end of each in UTF-16 units, as a JavaScript string counts.
 */
export function joinTexts(count: i32, joined: usize, ends: usize): i32 {
  let to = joined;
  let units = 0;
  setInt(ends, 0, 0);
  for (let number = 1; number < count; number++) {
    const start = <usize>int(spans, 3 * number);
    const end = start + int(spans, 3 * number + 1);
    const hasDoubledQuotes = int(spans, 3 * number + 2) & 1;
    for (let at = start; at < end; at++) {
      const byte = load<u8>(at);
      store<u8>(to++, byte);
      units += <i32>((byte & 0xc0) !== 0x80) + <i32>(byte >= 0xf0);
      if (hasDoubledQuotes && byte === QUOTE && load<u8>(at + 1) === QUOTE) at++;
    }
    setInt(ends, number, units);
  }
  return <i32>(to - joined);
}

/** Hashes the start, the middle and the end of a cell. A loop over all of it would often be mispredicted. */
function slotOf(address: usize, length: i32, kind: i32): i32 {
  const last = <usize>max(length - 8, 0);
  // The shift drops what lies beyond a short cell.
  const beyond = <u64>max(64 - 8 * length, 0);
  let hash = mixed(<u64>(kind + (length << 12)), load<u64>(address) << beyond);
  hash = mixed(hash, load<u64>(address + (last >> 1)) << beyond);
  return <i32>(mixed(hash, load<u64>(address + last) << beyond) >>> (64 - SLOT_BITS));
}

function mixed(hash: u64, word: u64): u64 {
  // biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript keeps all 64 bits.
  return (rotl<u64>(hash, 29) ^ word) * 0x9e3779b97f4a7c15;
}

function isSame(first: usize, second: usize, length: i32): bool {
  for (; length > 0; length -= 16, first += 16, second += 16) {
    const same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(first), v128.load(second))));
    if (same < min(length, 16)) return false;
  }
  return true;
}
