import { InputError } from "../../core/errors.ts";
import { type Message, message } from "../../core/messages.ts";
import { counted, listed, quoted, thousands } from "../../core/words.ts";
import type { JoinedTable } from "../../log/log.ts";
import { differInCase, shownKey } from "./key-index.ts";
import type { KeyColumn } from "./keys.ts";
import type { LookupTable } from "./lookup-table.ts";

/** How well a table fits a log. */
export interface JoinReport extends JoinedTable {
  readonly logKey: string;
  readonly tableKey: string;
  /** Distinct keys in the log. */
  readonly keys: number;
  readonly unmatchedKeys: number;
  /** The first few of them. */
  readonly examples: readonly string[];
}

const EXAMPLES = 5;

export function matchesOf(
  { texts }: KeyColumn,
  rowOfKey: Int32Array,
): Pick<JoinReport, "keys" | "unmatchedKeys" | "examples"> {
  const unmatched = texts.filter((_, code) => code && !rowOfKey[code]);
  const examples = unmatched.slice(0, EXAMPLES).map(shownKey);
  return { keys: texts.length - 1, unmatchedKeys: unmatched.length, examples };
}

export function nothingMatches({ name }: LookupTable, report: JoinReport, tableKeys: readonly string[]): InputError {
  const ofLog = `The log's ${quoted(report.logKey)} has keys like ${listed(report.examples.slice(0, 3))}`;
  const ofTable = listed(tableKeys.slice(1, 4).map(shownKey)) || "none";
  return new InputError(
    "no-key-matches",
    `No key of the log is in ${name}. ${ofLog}, and the table's ${quoted(report.tableKey)} has ${ofTable}. Check the file and the key.`,
    { file: name, key: report.key },
  );
}

export function remarksOn(
  { name: file, names }: LookupTable,
  { logKey, keys, unmatchedKeys, examples }: JoinReport,
  copies: number,
  renamed: readonly { place: number; name: string }[],
): Message[] {
  const more = unmatchedKeys > EXAMPLES ? ` and ${thousands(unmatchedKeys - EXAMPLES)} more` : "";
  const lacking = `${file} has no row for ${thousands(unmatchedKeys)} of the ${counted(keys, "key")} in ${quoted(logKey)}`;
  const before = renamed.map(({ place }) => names[place]);
  const after = renamed.map(({ name }) => name);
  return [
    unmatchedKeys &&
      message(
        "unmatched-keys",
        `${lacking}: ${listed(examples)}${more}. Its columns are empty for those unmatched keys.`,
        {
          ...{ file, keys, unmatchedKeys, examples },
          column: logKey,
        },
      ),
    !keys &&
      message("no-keys", `${quoted(logKey)} is empty in this log, and so are the columns of ${file}.`, {
        file,
        column: logKey,
      }),
    copies &&
      message(
        "rows-repeated",
        `Counted once, since they repeat an earlier row: ${counted(copies, "row")} of ${file}.`,
        {
          file,
          rows: copies,
        },
      ),
    renamed.length &&
      message("columns-renamed", `The log has ${listed(before)} already, so ${file} adds ${listed(after)}.`, {
        file,
        columns: after,
      }),
  ].filter((notice) => typeof notice === "object");
}

/** `places` has the place among `tableKeys` of each key of the log. */
export function letterCaseNotice(
  { name: file }: LookupTable,
  { texts }: KeyColumn,
  tableKeys: readonly string[],
  places: Int32Array,
): Message[] {
  const code = texts.findIndex((key, at) => places[at] && differInCase(key, tableKeys[places[at]]));
  if (code < 0) return [];
  const [key, found] = [texts[code], tableKeys[places[code]]].map(shownKey);
  const text = `Matched keys of ${file} in another letter case, such as ${quoted(found)} for ${quoted(key)}.`;
  return [message("keys-in-other-case", text, { file, key })];
}
