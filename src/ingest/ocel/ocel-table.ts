import { quoted } from "../../core/words.ts";
import { isRowCounter } from "../columns/attribute-types.ts";
import { BadRows, type RowFault, widthFault } from "../rows/bad-rows.ts";
import type { ReadSettings } from "../settings.ts";
import { trimmedTexts } from "../table/cells.ts";
import { columnNames } from "../table/table-columns.ts";
import type { TableSource } from "../table/table-source.ts";
import { EVENT_COLUMNS, TYPE_PREFIX } from "./forms.ts";
import { type LogObject, ObjectLog } from "./object-log.ts";

/** An item of a list as Python or JSON writes it: in either kind of quotes, or bare. */
const ITEM = /\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,'"][^,]*))\s*,?/gy;
const ESCAPE = /\\(?:x(\w{2})|u(\w{4})|U(00(?:0\w|10)\w{4})|(.))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Reads the form of pm4py: a row for each event, with a column for each type that lists the event's objects. */
export async function objectLogOfTable({ columns, read }: TableSource, settings: ReadSettings): Promise<ObjectLog> {
  const { file, choices, notices } = settings;
  const log = new ObjectLog(file);
  const names = columnNames(columns.map(({ name }) => name));
  const spellings = names.map((name) => name.toLowerCase());
  const own = EVENT_COLUMNS.map((name) => spellings.indexOf(name));
  const lists = [...names.keys()].filter((column) => spellings[column].startsWith(TYPE_PREFIX));
  const others = [...names.keys()].filter(
    (column) => !own.includes(column) && !lists.includes(column) && !isRowCounter(names[column]),
  );
  const addRow = (row: string[], line: number): RowFault | undefined => {
    const objects: LogObject[] = [];
    for (const column of lists) {
      const ids = idsIn(row[column] ?? "");
      if (!ids) {
        const problem = `${quoted(row[column])} in ${quoted(names[column])} is no list`;
        return {
          code: "not-a-list",
          problem,
          remedy: `Write it like "['a', 'b']".`,
          fields: { column: names[column] },
        };
      }
      const type = names[column].slice(TYPE_PREFIX.length);
      for (const id of ids) objects.push(Object.assign(log.object(id, `${column} ${id}`), { type }));
    }
    const [id, activity, time] = own.map((column) => row[column] ?? "");
    const values = others.map((column) => ({ name: names[column], value: row[column] ?? "" }));
    log.addEvent(id, { activity, time, values, objects, line });
    return undefined;
  };
  const badRows = new BadRows();
  await read(({ rows, lines }) => {
    for (const [at, row] of rows.entries()) {
      const fault = widthFault(row, names, own) ?? addRow(trimmedTexts(row), lines[at]);
      if (fault) badRows.add(fault, lines[at], log.events.length, false);
    }
  });
  log.skippedRows = badRows.finish(file, log.events.length, choices.skipBadRows ?? false, notices);
  return log;
}

/** The ids in a list, a set or a tuple, or one that stands alone. Undefined if the list is broken. */
function idsIn(cell: string): string[] | undefined {
  if (!/^(\[|[{(]['"])/.test(cell)) return /^(nan|none|null|set\(\)|)$/i.test(cell) ? [] : [cell];
  // NumPy 2 writes its own type around each value.
  const inner = cell
    .slice(1, -1)
    .replace(/(?<=^|, )np\.\w+\((.*?)\)(?=, |$)/g, "$1")
    .trim();
  const items = [...inner.matchAll(ITEM)];
  if (!/[\]})]$/.test(cell) || items.reduce((length, [item]) => length + item.length, 0) < inner.length)
    return undefined;
  return items.map(([, single, double, bare]) => (bare ?? unescaped(single ?? double)).trim()).filter(Boolean);
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, x, u, wide, other) =>
    other ? (ESCAPED[other] ?? other) : String.fromCodePoint(Number.parseInt(x ?? u ?? wide, 16) || 0xfffd),
  );
}
