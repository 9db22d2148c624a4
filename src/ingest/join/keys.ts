import { gathered } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { counted, quoted } from "../../core/words.ts";
import { type Attribute, type EventLog, findName, findWholeName, type TextColumn } from "../../log/log.ts";
import { KeyIndex, PART_MARK, shownKey } from "./key-index.ts";
import type { LookupTable } from "./lookup-table.ts";

/** A column of a log that may hold keys: the case id, the activity or an attribute. */
export type KeyColumn = Pick<Attribute, "name" | "codes" | "texts" | "perCase">;

/** The case id comes first, and the activity second. */
export function keyColumnsOf({ layout, caseIds, activity, attributes }: EventLog): KeyColumn[] {
  const codes = Int32Array.from(caseIds, (_, caseIndex) => caseIndex + 1);
  return [
    { name: layout.caseColumn, codes, texts: ["", ...caseIds], perCase: true },
    { name: layout.activityColumn, ...activity, perCase: false },
    ...attributes,
  ];
}

/** The places of a name, or of the names in A+B. Undefined if one is missing. `roles` also stand for the first places. */
export function placesNamed(names: readonly string[], wanted: string, roles: string[] = []): number[] | undefined {
  const placeOf = (name: string): number =>
    [findWholeName(names, name), findName(names, name), findName(roles, name)].find((place) => place >= 0) ?? -1;
  const parts = wanted.split("+").map((part) => placeOf(part.trim()));
  return [parts, [placeOf(wanted)]].find((places) => !places.includes(-1));
}

/** One column for several. A slot has a key only if it has every part. */
export function combined(parts: readonly TextColumn[]): TextColumn {
  if (parts.length === 1) return parts[0];
  const index = new KeyIndex();
  const codes = parts[0].codes.map((_, slot) =>
    parts.every((part) => part.codes[slot])
      ? index.add(parts.map((part) => part.texts[part.codes[slot]]).join(PART_MARK))
      : 0,
  );
  return { codes, texts: index.keys };
}

/** The place of each event's case. */
export function casesOfEvents({ caseStart, time }: EventLog): Int32Array {
  const cases = new Int32Array(time.length);
  for (let at = 1; at < caseStart.length; at++) cases.fill(at - 1, caseStart[at - 1], caseStart[at]);
  return cases;
}

/** The log's keys: one for each case if all parts are known from its start, or else one for each event. */
export function logKeys(log: EventLog, parts: readonly KeyColumn[]): KeyColumn {
  const perCase = parts.every((part) => part.perCase);
  const aligned = parts.map((part) =>
    part.perCase && !perCase ? { ...part, codes: gathered(part.codes, casesOfEvents(log)) } : part,
  );
  return { ...combined(aligned), name: parts.map(({ name }) => name).join("+"), perCase };
}

export function indexOf({ texts }: TextColumn): KeyIndex {
  const index = new KeyIndex();
  for (let code = 1; code < texts.length; code++) index.add(texts[code]);
  return index.allowAnyCase();
}

/** How a database's export writes a missing key, which matches nothing. */
const NO_KEY = /^(NULL|\\N)$/;

/** The row of each key, and how many rows only repeat an earlier one in the `compared` columns. */
export function rowsOfKeys(
  table: LookupTable,
  { codes, texts }: TextColumn,
  compared: readonly number[],
): { rows: Int32Array; copies: number } {
  const rows = new Int32Array(texts.length);
  const repeated = new Set<number>();
  let first: { rows: number[]; column: number } | undefined;
  let copies = 0;
  for (let row = 1; row < codes.length; row++) {
    if (!codes[row] || NO_KEY.test(texts[codes[row]])) continue;
    const earlier = rows[codes[row]];
    if (!earlier) {
      rows[codes[row]] = row;
      continue;
    }
    const column = compared.find((at) => table.columns[at].codes[row] !== table.columns[at].codes[earlier]);
    if (column === undefined) copies++;
    else {
      repeated.add(codes[row]);
      first ??= { rows: [earlier, row], column };
    }
  }
  if (!first) return { rows, copies };
  const [key, lines] = [shownKey(texts[codes[first.rows[0]]]), first.rows.map((row) => table.lines[row])];
  const column = table.names[first.column];
  const others = repeated.size > 1 ? ` The same goes for ${counted(repeated.size - 1, "other key")}.` : "";
  const problem = `the key ${quoted(key)} is repeated, on lines ${lines.join(" and ")}, which differ in ${quoted(column)}`;
  throw new InputError(
    "repeated-key",
    said`${table.name}: ${problem}.${others} A join needs one row for each key. Remove the others, or name a key of several columns, as in ${option("join", "order+item=FILE")}.`,
    { file: table.name, key, lines, column, keys: repeated.size },
  );
}
