// Numbers the cells of a text, so that JavaScript makes one string for those that repeat in a column.
import { int, setInt } from "../memory";

const SLOT_BITS = 13;
/** The latest number for each hash. A slot that is stale or overwritten only makes a text get a second number. */
const slots = memory.data(4 << SLOT_BITS);

let text: usize = 0;
/** Three integers for each number: where its text starts, where it ends, and its kind. */
let spans: usize = 0;
/** Number 0 is the empty cell. */
export let distinctCount = 1;

export function startNumbering(textAt: usize, spansAt: usize): void {
  text = textAt;
  spans = spansAt;
  distinctCount = 1;
  // An unused slot points to number 0, which no kind may match.
  setInt(spans, 2, -1);
}

/** Cells share a number only if they have the same text and the same `kind`. */
export function numberOf(start: i32, end: i32, kind: i32): i32 {
  if (start === end) return 0;
  const slot = slotOf(addressOf(start), (end - start) << 1, kind);
  const known = int(slots, slot);
  if (known < distinctCount && int(spans, 3 * known + 2) === kind) {
    const from = int(spans, 3 * known);
    if (int(spans, 3 * known + 1) - from === end - start && isSame(addressOf(from), addressOf(start), end - start))
      return known;
  }
  const added = distinctCount++;
  setInt(spans, 3 * added, start);
  setInt(spans, 3 * added + 1, end);
  setInt(spans, 3 * added + 2, kind);
  setInt(slots, slot, added);
  return added;
}

/** The text is in UTF-16, so that a place in it is also one in the JavaScript string. */
export function addressOf(place: i32): usize {
  return text + ((<usize>place) << 1);
}

/** Hashes the start, the middle and the end of a cell. A loop over all of it would often be mispredicted. */
function slotOf(address: usize, bytes: i32, kind: i32): i32 {
  const last = <usize>max(bytes - 8, 0);
  // The shift drops what lies beyond a short cell.
  const beyond = <u64>max(64 - 8 * bytes, 0);
  let hash = mixed(<u64>(kind + (bytes << 12)), load<u64>(address) << beyond);
  hash = mixed(hash, load<u64>(address + (last >> 1)) << beyond);
  return <i32>(mixed(hash, load<u64>(address + last) << beyond) >>> (64 - SLOT_BITS));
}

function mixed(hash: u64, word: u64): u64 {
  // biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript keeps all 64 bits.
  return (rotl<u64>(hash, 29) ^ word) * 0x9e3779b97f4a7c15;
}

function isSame(first: usize, second: usize, length: i32): bool {
  for (; length > 0; length -= 16, first += 32, second += 32) {
    const low = i16x8.eq(v128.load(first), v128.load(second));
    const high = i16x8.eq(v128.load(first, 16), v128.load(second, 16));
    const same = ctz(~i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)));
    if (same < min(length, 16)) return false;
  }
  return true;
}
