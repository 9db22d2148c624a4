// PostgreSQL sends each value as text. pg's own parsers would put dates on the host's clock and drop microseconds.
import type { Cell } from "../table/cells.ts";
import type { ColumnType } from "../table/table-source.ts";
import { midnight } from "../time/stamp.ts";

type Reader = readonly [ColumnType, (text: string) => Cell];

/** As DateStyle ISO writes it. An offset of before standard time has seconds. */
const TIME = /^(\d{4})-(\d\d)-(\d\d)(?: (\d\d):(\d\d):([\d.]+)(?:([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?)?)?$/;

/** A time with a zone is an instant. The offset in its text is the session's, and says nothing about the event. */
function timeOf(text: string): Cell {
  const parts = TIME.exec(text);
  if (!parts) return text.endsWith("infinity") ? null : text;
  const wall = midnight(Number(parts[1]), Number(parts[2]), Number(parts[3])) + clockAt(parts, 4);
  if (!parts[7]) return { wall, offset: Number.NaN };
  return { wall: parts[7] === "+" ? wall - clockAt(parts, 8) : wall + clockAt(parts, 8), offset: 0 };
}

/** The milliseconds in the hours, minutes and seconds from the part `first` on. */
function clockAt(parts: RegExpExecArray, first: number): number {
  const minutes = 60 * Number(parts[first] ?? 0) + Number(parts[first + 1] ?? 0);
  return 60_000 * minutes + Math.round(1e6 * Number(parts[first + 2] ?? 0)) / 1000;
}

const TEXT: Reader = ["text", (text) => text];
const NUMBER: Reader = ["number", (text) => (text === "NaN" ? null : Number(text))];

/** By the ids that pg_type gives the built-in types. A domain comes as the type that it is based on. */
const READERS: Record<number, Reader> = {
  16: ["boolean", (text) => text === "t"],
  // bytea, without its \x.
  17: ["text", (text) => text.slice(2)],
  20: ["integer", BigInt],
  21: NUMBER,
  23: NUMBER,
  700: NUMBER,
  701: NUMBER,
  1082: ["time", timeOf],
  1114: ["time", timeOf],
  1184: ["time", timeOf],
  // numeric keeps all its digits, and 17.00 is the id 17.
  1700: ["text", (text) => (text === "NaN" ? null : text.includes(".") ? text.replace(/\.0*$|(?<!0)0+$/, "") : text)],
};

/** The type of a column, and how a value of it that is not NULL becomes a cell. */
export function readerOf(typeId: number): Reader {
  return READERS[typeId] ?? TEXT;
}
