import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import { listed } from "../../core/words.ts";
import { findName, type JoinedTable, type LogChoices } from "../../log/log.ts";
import { isDatabaseAddress } from "../database/address.ts";
import type { FileOptions } from "../table/open-table.ts";
import { sidesOf } from "./find-key.ts";
import { type JoinRequest, placesOfRemembered } from "./join-request.ts";
import { isPrefixed, type Join } from "./join-table.ts";
import { placesNamed } from "./keys.ts";
import { type LookupTable, readLookupTable } from "./lookup-table.ts";

export interface JoinPlanning extends FileOptions, Pick<LogChoices, "skipBadRows"> {
  readonly requests: readonly JoinRequest[];
  /** The joins of a model's log. */
  readonly remembered: readonly JoinedTable[];
  /** The columns that the log has of its own. */
  readonly names: readonly string[];
  readonly isIgnored: (column: string) => boolean;
  /** The path of the log, beside which a table that has moved is looked for. */
  readonly logPath?: string;
}

/** The names of columns in keys such as A+B=C+D. */
export function namesInKeys(joins: readonly { readonly key?: string }[]): string[] {
  return joins.flatMap(({ key }) => (key === undefined ? [] : [key, ...key.split(/\s*[=+]\s*/)]));
}

/** Reads the tables to join: those of the model first, each from the file that is given for it if any, and then the rest. */
export async function planJoins(planning: JoinPlanning): Promise<{ joins: Join[]; notices: Message[] }> {
  const { requests, remembered, names, isIgnored } = planning;
  const expected = [
    ...names,
    ...namesInKeys([...requests, ...remembered]),
    ...remembered.flatMap((old) => old.columns),
  ];
  const read = async (request: JoinRequest): Promise<LookupTable> => {
    const table = await readLookupTable(request, expected, planning);
    expected.push(...table.names);
    return table;
  };
  const given: Join[] = [];
  for (const request of requests) given.push({ table: await read(request), key: request.key });
  const replaced = given.map((join) => replacedBy(join, remembered, expected));

  const [joins, notices]: [Join[], Message[]] = [[], []];
  for (const old of remembered) {
    const { columns } = old;
    const anew: Join | undefined = given[replaced.findIndex((olds) => olds.includes(old))];
    const lacking = columns.filter((column) => findName(names, column) < 0 && !isIgnored(column));
    if (!anew && !lacking.length) continue;
    const table = anew?.table ?? (await read(rememberedFile(old, lacking, planning.logPath)));
    if (!anew) {
      const text = said`Joined ${table.name}, which the model was trained with. For another file, give ${option("join")}.`;
      notices.push(message("join-repeated", text, { file: table.name }));
    }
    // A newer export may call its key by another name.
    const [inLog, inTable = inLog] = sidesOf(old.key, expected);
    joins.push({ table, columns, key: anew?.key ?? (placesNamed(table.names, inTable) ? old.key : inLog) });
  }
  return { joins: [...joins, ...given.filter((_, at) => !replaced[at].length)], notices };
}

/** The joins of a model that a table stands in for: those of the file with which it has most columns in common. */
function replacedBy({ table, key }: Join, remembered: readonly JoinedTable[], names: readonly string[]): JoinedTable[] {
  const logSide = (text: string): string => sidesOf(text, names)[0];
  const hasKey = (old: JoinedTable): boolean => key !== undefined && findName([logSide(old.key)], logSide(key)) === 0;
  const likeness = (old: JoinedTable): number => {
    const has = (name: string): boolean =>
      findName(table.names, name) >= 0 || table.names.some((own) => isPrefixed(name, own, table));
    const [inLog, inTable = inLog] = sidesOf(old.key, names);
    const share = old.columns.filter(has).length / (old.columns.length || 1);
    const isKeyed = hasKey(old) || placesNamed(table.names, inTable) !== undefined;
    // A table of users may share a column such as "name" with one of vendors.
    return share > (isKeyed ? 0 : 0.5) ? share + Number(isKeyed) + Number(hasKey(old)) : 0;
  };
  const likenesses = remembered.map(likeness);
  const best = remembered[likenesses.findIndex((value) => value > 0 && value === Math.max(...likenesses))];
  return remembered.filter((old) => (key === undefined ? old.file === best?.file : old === best));
}

function rememberedFile(old: JoinedTable, lacking: readonly string[], logPath?: string): JoinRequest {
  const [found] = placesOfRemembered(old, logPath);
  if (found) return found;
  const problem = isDatabaseAddress(old.file) ? "and does not connect to it by itself" : "which is no longer there";
  throw new InputError(
    "joined-file-missing",
    said`The model takes ${listed(lacking)} from ${old.file}, ${problem}. Name the table with ${option("join")}, or give a log that has these columns.`,
    { file: old.file, key: old.key, columns: lacking },
  );
}
