// PostgreSQL sends each value as text. pg's own parsers would put dates on the host's clock and drop microseconds.
import type { Cell } from "../table/cells.ts";
import type { ColumnType } from "../table/table-source.ts";

type Reader = readonly [ColumnType, (text: string) => Cell];

/** As DateStyle ISO writes it. An offset of before standard time has seconds. */
const TIME = /^(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d)(\.\d+)?(?:([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?)?)?$/;

/** A time with a zone is an instant. The offset in its text is the session's, and says nothing about the event. */
function timeOf(text: string): Cell {
  const parts = TIME.exec(text);
  if (!parts) return text.endsWith("infinity") ? null : text;
  const [, date, clock = "00:00:00", fraction = 0, sign, hours, minutes = 0, seconds = 0] = parts;
  const wall = Date.parse(`${date}T${clock}Z`) + 1000 * Number(fraction);
  if (!sign) return { wall, offset: Number.NaN };
  const ahead = 1000 * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
  return { wall: sign === "+" ? wall - ahead : wall + ahead, offset: 0 };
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
