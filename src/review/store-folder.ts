import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { nameOf } from "../log/byte-source.ts";
import { STORE_FILE } from "./store.ts";

export const DEMO_STORE = "offpath-demo.review";

/** In the working folder: the store named after the log or, without a log, the one that was used last. */
export function usualStore(log: string | undefined): string {
  if (log !== undefined)
    return `${basename(nameOf(log)).replace(/(\.(csv|tsv|txt|xes|xlsx|parquet))?(\.gz)?$/i, "")}.review`;
  const usedAt = (folder: string): number =>
    Math.max(
      ...["", "-wal"].map(
        (ending) => statSync(join(folder, STORE_FILE + ending), { throwIfNoEntry: false })?.mtimeMs ?? 0,
      ),
    );
  const stores = readdirSync(".", { withFileTypes: true })
    .filter((own) => own.isDirectory() && own.name.endsWith(".review") && own.name !== DEMO_STORE && usedAt(own.name))
    .map(({ name }) => name);
  return stores.sort((a, b) => usedAt(b) - usedAt(a))[0] ?? "offpath.review";
}
