// Reads the commonest spelling of a time from its bytes, so that no string is made for it. Whatever is not read here
// stays text for src/ingest/time, which a test holds this against.

/** Years outside these may be marks for "no date", which messages quote as they are written. */
const FIRST_YEAR = 1971;
const LAST_YEAR = 2098;
/** What a pair that is not two digits counts as, which is out of every range. */
const NO_NUMBER = 9999;

/**
 * Reads 2024-03-14T09:05:00, maybe with a fraction, and with Z or +01:00. It writes two doubles to `time`: the
 * milliseconds since 1970 on the written clock, and the offset or NaN.
 */
export function readIsoTime(start: usize, end: usize, time: usize): bool {
  if (load<u8>(end - 1) === 0x0d) end--;
  if (end < start + 19 || !is(start + 4, "-") || !is(start + 7, "-")) return false;
  if (!(is(start + 10, "T") || is(start + 10, " ")) || !is(start + 13, ":") || !is(start + 16, ":")) return false;
  const day = dayOf(100 * pair(start) + pair(start + 2), pair(start + 5), pair(start + 8));
  const hours = pair(start + 11);
  const minutes = pair(start + 14);
  const seconds = pair(start + 17);
  if (day < 0 || hours > 23 || minutes > 59 || seconds > 59) return false;
  let at = start + 19;
  let fraction: f64 = 0;
  if (at + 1 < end && is(at, ".") && digit(at + 1) < 10)
    for (let unit: f64 = 100; ++at < end && digit(at) < 10; unit /= 10) fraction += unit * <f64>digit(at);
  store<f64>(time, <f64>day * 86_400_000 + (<f64>(1000 * (3600 * hours + 60 * minutes + seconds)) + fraction));
  return readOffset(at, end, time + 8);
}

function readOffset(at: usize, end: usize, offset: usize): bool {
  store<f64>(offset, at === end ? <f64>NaN : 0);
  if (at === end || (at + 1 === end && is(at, "Z"))) return true;
  if (at + 6 !== end || !(is(at, "+") || is(at, "-")) || !is(at + 3, ":")) return false;
  const minutes = 60 * pair(at + 1) + pair(at + 4);
  store<f64>(offset, <f64>((is(at, "+") ? 60_000 : -60_000) * minutes));
  return pair(at + 1) < 14 && pair(at + 4) < 60;
}

/** Days since 1970; -1 if there is no such day. Between the two years above, every fourth is a leap year. */
function dayOf(year: i32, month: i32, day: i32): i32 {
  if (year < FIRST_YEAR || year > LAST_YEAR || month < 1 || month > 12 || day < 1) return -1;
  if (day > (month === 2 ? 28 + <i32>!(year & 3) : 30 + ((month + (month >> 3)) & 1))) return -1;
  // Years that start in March end with their leap day. 1 March 1968 was 671 days before 1970.
  const years = year - 1968 - <i32>(month < 3);
  return 365 * years + (years >> 2) + (153 * ((month + 9) % 12) + 2) / 5 + day - 1 - 671;
}

function is(address: usize, character: string): bool {
  return load<u8>(address) === load<u8>(changetype<usize>(character));
}

function digit(address: usize): u32 {
  return <u32>load<u8>(address) - 0x30;
}

function pair(address: usize): i32 {
  return digit(address) < 10 && digit(address + 1) < 10 ? <i32>(10 * digit(address) + digit(address + 1)) : NO_NUMBER;
}
