const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const [ZERO, POINT, MINUS] = Array.from("0.-", (character) => character.charCodeAt(0));
/** The room that any number needs. */
const NUMBER_BYTES = 48;
/** Most floats of a table occur again and again, so the text of recent ones is kept, if it fits in four words. */
const RECENT_BITS = 14;
const RECENT_BYTES = 16;

/** How many decimals a 32-bit float of this size needs to read back as itself, or -1 if it is better off with an exponent. */
function decimalsOf(size: number): number {
  if (!(size >= 1e-12 && size < 1e9)) return -1;
  // Six digits are never too many, once the zeros at the end are dropped, and nine are always enough.
  let decimals = 0;
  while (size * POWERS[decimals] < 1e5) decimals++;
  while (Math.fround(Math.round(size * POWERS[decimals]) / POWERS[decimals]) !== size) decimals++;
  return decimals;
}

/** The short decimal that a 32-bit float stands for: 0.1 instead of 0.10000000149011612. */
export function shortFloat(value: number): number {
  const decimals = decimalsOf(Math.abs(value));
  if (decimals < 0) return Number(value.toPrecision(9));
  return (Math.sign(value) * Math.round(Math.abs(value) * POWERS[decimals])) / POWERS[decimals];
}

function copyText(source: DataView, from: number, target: DataView, to: number): void {
  target.setInt32(to, source.getInt32(from, true), true);
  target.setInt32(to + 4, source.getInt32(from + 4, true), true);
  target.setInt32(to + 8, source.getInt32(from + 8, true), true);
  target.setInt32(to + 12, source.getInt32(from + 12, true), true);
}

/** Collects text as UTF-8. Numbers go straight to their digits, which is several times faster than through strings. */
export class ByteText {
  length = 0;
  #bytes: Buffer;
  readonly #recentFloats = new Int32Array(1 << RECENT_BITS);
  readonly #recentLengths = new Uint8Array(1 << RECENT_BITS);
  readonly #recentTexts = new DataView(new ArrayBuffer(RECENT_BYTES << RECENT_BITS));

  constructor(expectedBytes: number) {
    this.#bytes = Buffer.allocUnsafe(expectedBytes);
  }

  /** All that was added since the last time. */
  take(): Uint8Array {
    const taken = Buffer.from(this.#bytes.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  byte(code: number): void {
    this.#reserve(1);
    this.#bytes[this.length++] = code;
  }

  text(text: string): void {
    this.#reserve(3 * text.length);
    const bytes = this.#bytes;
    let ascii = 0;
    for (; ascii < text.length && text.charCodeAt(ascii) < 128; ascii++)
      bytes[this.length + ascii] = text.charCodeAt(ascii);
    this.length += ascii === text.length ? ascii : bytes.write(text, this.length);
  }

  /** The same text as `value.toFixed(decimals)`. */
  fixed(value: number, decimals: number): void {
    const scaled = value * POWERS[decimals];
    const digits = Math.round(scaled);
    // Next to a half, the rounding of the product could tip the last digit.
    if (scaled >= 0 && scaled < 2 ** 31 - 1 && Math.abs(scaled - digits) < 0.49999) this.#digits(digits, decimals);
    else this.text(value.toFixed(decimals));
  }

  /** Each value after a separator, as `shortFloat` gives it. NaN leaves its place empty. */
  floats(values: Float32Array, separator: number): void {
    this.#reserve(NUMBER_BYTES * (values.length + 1));
    const bytes = this.#bytes;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
    const [floats, lengths, texts] = [this.#recentFloats, this.#recentLengths, this.#recentTexts];
    let end = this.length;
    for (let at = 0; at < bits.length; at++) {
      bytes[end++] = separator;
      if (!bits[at]) {
        bytes[end++] = ZERO;
        continue;
      }
      const slot = Math.imul(bits[at], 0x9e3779b1) >>> (32 - RECENT_BITS);
      if (floats[slot] === bits[at]) {
        copyText(texts, slot * RECENT_BYTES, view, end);
        end += lengths[slot];
        continue;
      }
      this.length = end;
      if (!Number.isNaN(values[at])) this.#float(values[at]);
      if (this.length - end <= RECENT_BYTES) {
        copyText(view, end, texts, slot * RECENT_BYTES);
        floats[slot] = bits[at];
        lengths[slot] = this.length - end;
      }
      end = this.length;
    }
    this.length = end;
  }

  #float(value: number): void {
    const size = Math.abs(value);
    let decimals = decimalsOf(size);
    if (decimals < 0) {
      this.length += this.#bytes.write(String(shortFloat(value)), this.length);
      return;
    }
    let digits = Math.round(size * POWERS[decimals]) | 0;
    for (; decimals && digits % 10 === 0; decimals--) digits = (digits / 10) | 0;
    if (value < 0) this.#bytes[this.length++] = MINUS;
    this.#digits(digits, decimals);
  }

  /** A whole number below 2^31, with a point before its last `decimals` digits. */
  #digits(whole: number, decimals: number): void {
    this.#reserve(NUMBER_BYTES);
    const bytes = this.#bytes;
    let count = decimals + 1;
    while (whole >= POWERS[count]) count++;
    let at = this.length + count + (decimals ? 1 : 0);
    this.length = at;
    for (let left = whole | 0, place = 0; place < count; place++) {
      if (place === decimals && place) bytes[--at] = POINT;
      const rest = (left / 10) | 0;
      bytes[--at] = ZERO + left - 10 * rest;
      left = rest;
    }
  }

  #reserve(more: number): void {
    if (this.length + more > this.#bytes.length)
      this.#bytes = Buffer.concat([this.#bytes.subarray(0, this.length)], 2 * (this.length + more));
  }
}
