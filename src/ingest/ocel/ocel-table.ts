import { quoted } from "../../core/words.ts";
import { isRowCounter } from "../columns/attribute-types.ts";
import { lineError } from "../line-error.ts";
import { trimmedTexts } from "../table/cells.ts";
import { columnNames } from "../table/table-columns.ts";
import type { TableSource } from "../table/table-source.ts";
import { EVENT_COLUMNS, TYPE_PREFIX } from "./forms.ts";
import { ObjectLog } from "./object-log.ts";

/** An item of a list as Python or JSON writes it: in either kind of quotes, or bare. */
const ITEM = /\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,'"][^,]*))\s*,?/gy;
const ESCAPE = /\\(?:x(\w{2})|u(\w{4})|U(00(?:0\w|10)\w{4})|(.))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Reads the form of pm4py: a row for each event, with a column for each type that lists the event's objects. */
export async function objectLogOfTable({ name: file, columns, read }: TableSource): Promise<ObjectLog> {
  const log = new ObjectLog(file);
  const names = columnNames(columns.map(({ name }) => name));
  const own = EVENT_COLUMNS.map((name) => names.indexOf(name));
  const lists = [...names.keys()].filter((column) => names[column].startsWith(TYPE_PREFIX));
  const others = [...names.keys()].filter(
    (column) => !own.includes(column) && !lists.includes(column) && !isRowCounter(names[column]),
  );
  const addRow = (row: string[], line: number): void => {
    if (row.slice(names.length).some(Boolean))
      throw lineError("wrong-row-width", file, line, "the row has too many columns. Put quotes around each list.");
    const objects = lists.flatMap((column) => {
      const ids = idsIn(row[column] ?? "");
      if (!ids) {
        const problem = `${quoted(row[column])} in ${quoted(names[column])} is no list. Write it like ['a', 'b'].`;
        throw lineError("not-a-list", file, line, problem, { column: names[column], value: row[column] });
      }
      const type = names[column].slice(TYPE_PREFIX.length);
      return ids.map((id) => Object.assign(log.object(id, `${column} ${id}`), { type }));
    });
    const [id, activity, time] = own.map((column) => row[column] ?? "");
    const values = others.map((column) => ({ name: names[column], value: row[column] ?? "" }));
    log.addEvent(id, { activity, time, values, objects, line });
  };
  await read(({ rows, lines }) => {
    for (const [at, row] of rows.entries()) addRow(trimmedTexts(row), lines[at]);
  });
  return log;
}

/** The ids in a list or a set, or one that stands alone. Undefined if the list is broken. */
function idsIn(cell: string): string[] | undefined {
  if (!/^(\[|\{['"])/.test(cell)) return /^(nan|none|null|set\(\)|)$/i.test(cell) ? [] : [cell];
  // NumPy 2 writes its own type around each value.
  const inner = cell
    .slice(1, -1)
    .replace(/(?<=^|, )np\.\w+\((.*?)\)(?=, |$)/g, "$1")
    .trim();
  const items = [...inner.matchAll(ITEM)];
  if (!/[\]}]$/.test(cell) || items.reduce((length, [item]) => length + item.length, 0) < inner.length)
    return undefined;
  return items.map(([, single, double, bare]) => (bare ?? unescaped(single ?? double)).trim()).filter(Boolean);
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, x, u, wide, other) =>
    other ? (ESCAPED[other] ?? other) : String.fromCodePoint(Number.parseInt(x ?? u ?? wide, 16) || 0xfffd),
  );
}
