import { basename, dirname, join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { JoinedTable } from "../../log/log.ts";
import { isDatabaseAddress } from "../database/address.ts";
import { statOf } from "../input-files.ts";
import { STANDARD_INPUT } from "../io/byte-source.ts";

/** A table whose columns are to be added to a log. */
export interface JoinRequest {
  /** A path, or the address of a database. */
  readonly path: string;
  /** What messages and models call it, if not by its path. */
  readonly name?: string;
  /** The sheet of a workbook, or the table of a database. */
  readonly sheet?: string;
  /** The log's column, or COLUMN=COLUMN to name the table's too. Either side may be several, as in A+B. */
  readonly key?: string;
}

function exists(path: string): boolean {
  return statOf(path) !== undefined;
}

/** FILE or FILE#SHEET. The name of a file may have a # in it too. */
function placeIn(text: string): Pick<JoinRequest, "path" | "sheet"> {
  const cuts = Array.from(text.matchAll(/#/g), ({ index }) => index);
  // A password may hold a #, and comes before an @.
  const cut = isDatabaseAddress(text)
    ? cuts.find((at) => at > text.lastIndexOf("@"))
    : exists(text)
      ? undefined
      : cuts.findLast((at) => exists(text.slice(0, at)));
  return cut === undefined ? { path: text } : { path: text.slice(0, cut), sheet: text.slice(cut + 1) };
}

/** Reads [KEY=]FILE. A path may have = in it, so FILE is the longest end of the text that is there. */
export function joinRequestOf(text: string): JoinRequest {
  const starts = [0, ...Array.from(text.matchAll(/=/g), ({ index }) => index + 1)];
  const isThere = (start: number): boolean =>
    /^[\w:+]+:\/\//.test(text.slice(start)) || exists(placeIn(text.slice(start)).path);
  const start = starts.find(isThere) ?? starts.findLast((at) => !/[\\/]/.test(text.slice(0, at))) ?? 0;
  const place = placeIn(text.slice(start));
  if (!place.path || place.path === STANDARD_INPUT)
    throw new InputError(
      "join-without-file",
      said`${option("join", text)} names no file. Write it like ${option("join", "vendor=vendors.csv")}.`,
      { option: "join", value: text },
    );
  return { ...place, key: text.slice(0, Math.max(0, start - 1)).trim() || undefined };
}

/** Where a model's table is now: where it was, or beside the log. A model never makes offpath open an address. */
export function placesOfRemembered({ file }: JoinedTable, logPath?: string): JoinRequest[] {
  if (file.includes("://")) return [];
  const name = basename(file.replaceAll("\\", "/"));
  const beside = logPath === undefined ? [] : [join(logPath, name), join(dirname(logPath), name)];
  return [file, ...beside].map(placeIn).filter(({ path }) => exists(path));
}
