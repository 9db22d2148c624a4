// Cuts delimited UTF-8 text into rows and cells. src/ingest/csv/split-rows.ts lays out the arrays and reads the results.
import { isSpace } from "util/string";
import { int, setInt } from "../memory";
import { distinctCount, numberOf, startNumbering } from "./distinct-cells";
import { readIsoTime } from "./iso-times";

export { joinTexts } from "./distinct-cells";

const QUOTE = 0x22;
const MOST_COLUMNS = 2048;

/** A byte for each column, which the caller sets to 1 if times in it are to be read. */
export const isTimeColumn = memory.data(MOST_COLUMNS);
/** Where the arrays may begin. */
export const freeFrom = __heap_base;
/** How much of the text the complete rows take, how many numbers their cells have, and how many are times. */
export let usedLength = 0;
export let usedNumbers = 0;
export let usedTimes = 0;
/** The first row with a quote that is not closed properly; -1 if there is none. */
export let brokenRow = -1;

let textEnd: usize = 0;
let separator = 0;
let newline = 0;
let rowCount = 0;
let lineCount = 0;
/** Of the latest quoted cell: whether it holds a quote, and where the separator or line end after it lies. */
let holdsQuote = false;
let afterQuote: usize = 0;

/**
 * Returns the number of rows, and takes none that starts at `until` or later. Each cell's number goes to `cells`, or
 * for a time the complement of its place in `times`. For each row, the cells and the lines up to its end go to
 * `cellEnds` and `lineEnds`. Unless the text `isWhole`, a row without a line end is left for the next call.
 * 17 bytes must be free after the text.
 */
export function splitRows(
  text: usize,
  length: i32,
  separatorByte: i32,
  newlineByte: i32,
  isWhole: bool,
  mostRows: i32,
  until: i32,
  cells: usize,
  cellEnds: usize,
  lineEnds: usize,
  spans: usize,
  times: usize,
): i32 {
  startNumbering(spans);
  textEnd = text + length;
  separator = separatorByte;
  newline = newlineByte;
  rowCount = lineCount = usedLength = usedTimes = 0;
  usedNumbers = 1;
  brokenRow = -1;
  // Every search stops at this line end.
  store<u8>(textEnd, newline);
  let cellCount = 0;
  let timeCount = 0;
  while (usedLength < min(length, until) && rowCount < mostRows) {
    let next = text + usedLength - 1;
    let column = 0;
    do {
      let start = next + 1;
      let end: usize;
      let kind = 2 * column;
      if (byteAt(start) === QUOTE) {
        end = closingQuote(++start);
        next = afterQuote;
        if (holdsQuote && end < textEnd) kind++;
      } else next = end = nextOf(start, separatorByte, newlineByte);
      const mayBeTime = column < MOST_COLUMNS && byteAt(isTimeColumn + column) !== 0;
      const isTime = mayBeTime && readIsoTime(start, end, times + 16 * timeCount);
      setInt(cells, cellCount++, isTime ? ~timeCount++ : numberOf(start, <i32>(end - start), kind));
      column++;
    } while (byteAt(next) === separatorByte);
    if (next === textEnd && !isWhole) break;
    setInt(cellEnds, rowCount, cellCount);
    setInt(lineEnds, rowCount++, ++lineCount);
    usedLength = min(<i32>(next + 1 - text), length);
    usedNumbers = distinctCount;
    usedTimes = timeCount;
  }
  return rowCount;
}

/** For `count` parts of a text, given by pairs of a start and an end, writes each one's time; NaN where it has none. */
export function readTimes(text: usize, bounds: usize, count: i32, times: usize): void {
  for (let at = 0; at < count; at++, times += 16)
    if (!readIsoTime(text + int(bounds, 2 * at), text + int(bounds, 2 * at + 1), times)) store<f64>(times, <f64>NaN);
}

/** A quote closes its cell if the text ends with it, or if only spaces part it from a separator or a line end. */
function closingQuote(from: usize): usize {
  holdsQuote = false;
  for (let at = nextOf(from, QUOTE, newline); at < textEnd; at = nextOf(at + 1, QUOTE, newline)) {
    if (byteAt(at) === newline) {
      lineCount++;
    } else if (byteAt(at + 1) === QUOTE) {
      holdsQuote = true;
      at++;
    } else {
      afterQuote = at + 1;
      while (!endsCell(afterQuote) && spaceLength(afterQuote)) afterQuote += spaceLength(afterQuote);
      if (afterQuote < textEnd ? endsCell(afterQuote) : at + 1 === textEnd) return at;
      if (brokenRow < 0) brokenRow = rowCount;
    }
  }
  if (brokenRow < 0) brokenRow = rowCount;
  afterQuote = textEnd;
  return textEnd;
}

/** How many bytes the space at an address takes; 0 if there is none. No space takes four. */
function spaceLength(address: usize): usize {
  const first = byteAt(address);
  if (first < 0x80) return <usize>isSpace(first);
  const length: usize = first < 0xe0 ? 2 : 3;
  let point = ((first & 0x1f) << 6) | (byteAt(address + 1) & 0x3f);
  if (length === 3) point = (point << 6) | (byteAt(address + 2) & 0x3f);
  return address + length <= textEnd && isSpace(point) ? length : 0;
}

function endsCell(address: usize): bool {
  return byteAt(address) === separator || byteAt(address) === newline;
}

function byteAt(address: usize): i32 {
  return load<u8>(address);
}

/** The first address from `from` on that holds one of two bytes. */
function nextOf(from: usize, one: i32, other: i32): usize {
  const ones = i8x16.splat(<i8>one);
  const others = i8x16.splat(<i8>other);
  let found = 0;
  for (; !found; from += 16) {
    const bytes = v128.load(from);
    found = i8x16.bitmask(v128.or(i8x16.eq(bytes, ones), i8x16.eq(bytes, others)));
  }
  return from - 16 + ctz(found);
}
