import { readdirSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileError, InputError } from "../core/errors.ts";
import { type Message, message } from "../core/messages.ts";
import { listed } from "../core/words.ts";
import { matcherOf } from "../log/column-names.ts";
import { STANDARD_INPUT } from "./io/byte-source.ts";

/** A file of events, or the address of a database. */
export interface EventFile {
  readonly path: string;
  /** What messages call it, if not by its path. */
  readonly name?: string;
}

const DATA_ENDING = /\.(csv|tsv|xes|xlsx|xlsm|parquet|sqlite3?|db|(json|xml)ocel|zip|gz)$/i;
/** These may as well be notes, so they count only in a folder without the others. */
const OTHER_ENDING = /\.(txt|json|xml|dat)$/i;
/** Hidden files, the lock of an open workbook, and the marks that Spark leaves. */
const NOT_DATA = /^(\.|~\$|_)/;

/** A file's name without its folder and its endings. */
export function stemOf(path: string): string {
  return basename(path).replace(/(\.[a-z][a-z0-9]{1,7})?(\.(gz|zip))?$/i, "");
}

/** Undefined if nothing can be found at the path. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The files that paths, folders and wildcards stand for, each once. Only a path of its own brings in one of `others`. */
export function eventFiles(
  given: readonly string[],
  others: readonly string[] = [],
): { paths: string[]; notices: Message[] } {
  const taken = new Set(others.map((path) => resolve(path)));
  const notices: Message[] = [];
  const paths = given.flatMap((path) => {
    if (path === STANDARD_INPUT || path.includes("://")) return path;
    const found = statOf(path);
    if (found ? !found.isDirectory() : !/[*?]/.test(path)) return path;
    const files = (found ? filesIn(path) : matching(path).filter(isFile)).filter((file) => !taken.has(resolve(file)));
    const kept = found ? dataAmong(files) : files;
    if (!kept.length) {
      const problem = found ? "this folder holds no log. Name a file." : "no file has such a name. Check the path.";
      throw new InputError("no-files", `${path}: ${problem}`, { path });
    }
    const left = files.filter((file) => !kept.includes(file)).map((file) => basename(file));
    if (left.length)
      notices.push(message("files-left-out", `Did not read ${listed(left)} in ${path}.`, { path, files: left }));
    return kept;
  });
  return { paths: [...new Map(paths.map((path) => [resolve(path), path])).values()], notices };
}

function isFile(path: string): boolean {
  return statOf(path)?.isFile() === true;
}

function dataAmong(files: readonly string[]): string[] {
  const data = files.filter((file) => DATA_ENDING.test(file));
  return data.length ? data : files.filter((file) => OTHER_ENDING.test(file));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    throw fileError(folder, error);
  }
}

/** Also those in the folders of a partitioned table, such as year=2024. */
function filesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    if (NOT_DATA.test(name)) return [];
    return statOf(path)?.isDirectory() ? (name.includes("=") ? filesIn(path) : []) : path;
  });
}

function matching(pattern: string): string[] {
  if (!/[*?]/.test(pattern)) return [pattern];
  const glob = basename(pattern);
  const isWanted = (name: string): boolean => matcherOf([glob])(name) && (!NOT_DATA.test(name) || name[0] === glob[0]);
  return matching(dirname(pattern))
    .filter((folder) => statOf(folder)?.isDirectory())
    .flatMap((folder) =>
      namesIn(folder)
        .filter(isWanted)
        .map((name) => join(folder, name)),
    );
}
