// Cuts delimited text into rows and cells. src/ingest/csv/split-rows.ts lays out the arrays and reads the results.
import { isSpace } from "util/string";
import { setInt } from "../memory";
import { addressOf, distinctCount, numberOf, startNumbering } from "./distinct-cells";

const QUOTE = 0x22;

/** Where the arrays may begin. */
export const freeFrom = __heap_base;
/** How much of the text the complete rows take, and how many numbers their cells have. */
export let usedLength = 0;
export let usedNumbers = 0;
/** The first row with a quote that is not closed properly; -1 if there is none. */
export let brokenRow = -1;

let length = 0;
let separator = 0;
let newline = 0;
let rowCount = 0;
let lineCount = 0;
/** Of the latest quoted cell: whether it holds a quote, and where the separator or line end after it lies. */
let holdsQuote = false;
let afterQuote = 0;

/**
 * Returns the number of rows. Each cell's number goes to `cells`. For each row, the cells and the lines up to its end
 * go to `cellEnds` and `lineEnds`. A span's kind is twice its column, and one more if its doubled quotes stand for one.
 * Unless the text `isWhole`, a row without a line end is left for the next call. 34 bytes must be free after the text.
 */
export function splitRows(
  text: usize,
  textLength: i32,
  separatorUnit: i32,
  newlineUnit: i32,
  isWhole: bool,
  mostRows: i32,
  cells: usize,
  spans: usize,
  cellEnds: usize,
  lineEnds: usize,
): i32 {
  startNumbering(text, spans);
  length = textLength;
  separator = separatorUnit;
  newline = newlineUnit;
  rowCount = lineCount = usedLength = 0;
  usedNumbers = 1;
  brokenRow = -1;
  // Every search stops at this line end.
  store<u16>(addressOf(length), newline);
  let cellCount = 0;
  while (usedLength < length && rowCount < mostRows) {
    let next = usedLength - 1;
    let column = 0;
    do {
      let start = next + 1;
      let end: i32;
      let kind = 2 * column++;
      if (unitAt(start) === QUOTE) {
        end = closingQuote(++start);
        next = afterQuote;
        if (holdsQuote && end < length) kind++;
      } else next = end = nextOf(start, separatorUnit, newlineUnit);
      setInt(cells, cellCount++, numberOf(start, end, kind));
    } while (unitAt(next) === separatorUnit);
    if (next === length && !isWhole) break;
    setInt(cellEnds, rowCount, cellCount);
    setInt(lineEnds, rowCount++, ++lineCount);
    usedLength = min(next + 1, length);
    usedNumbers = distinctCount;
  }
  return rowCount;
}

/** A quote closes its cell if the text ends with it, or if only spaces part it from a separator or a line end. */
function closingQuote(from: i32): i32 {
  holdsQuote = false;
  for (let at = nextOf(from, QUOTE, newline); at < length; at = nextOf(at + 1, QUOTE, newline)) {
    if (unitAt(at) === newline) {
      lineCount++;
    } else if (unitAt(at + 1) === QUOTE) {
      holdsQuote = true;
      at++;
    } else {
      afterQuote = at + 1;
      while (!endsCell(afterQuote) && isSpace(unitAt(afterQuote))) afterQuote++;
      if (afterQuote < length ? endsCell(afterQuote) : at + 1 === length) return at;
      if (brokenRow < 0) brokenRow = rowCount;
    }
  }
  if (brokenRow < 0) brokenRow = rowCount;
  afterQuote = length;
  return length;
}

function endsCell(place: i32): bool {
  return unitAt(place) === separator || unitAt(place) === newline;
}

function unitAt(place: i32): i32 {
  return load<u16>(addressOf(place));
}

/** The first place from `from` on that holds one of two characters. */
function nextOf(from: i32, one: i32, other: i32): i32 {
  const ones = i16x8.splat(<i16>one);
  const others = i16x8.splat(<i16>other);
  let found = 0;
  for (; !found; from += 16) {
    const low = v128.load(addressOf(from));
    const high = v128.load(addressOf(from), 16);
    const inLow = v128.or(i16x8.eq(low, ones), i16x8.eq(low, others));
    const inHigh = v128.or(i16x8.eq(high, ones), i16x8.eq(high, others));
    found = i8x16.bitmask(i8x16.narrow_i16x8_s(inLow, inHigh));
  }
  return from - 16 + ctz(found);
}
