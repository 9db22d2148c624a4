import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { withoutPassword } from "../../ingest/database/address.ts";
import { nameOf } from "../../ingest/io/byte-source.ts";
import { STORE_FILE } from "./store.ts";

export const DEMO_STORES = { labelled: "offpath-demo.review", unlabelled: "offpath-demo-no-labels.review" };

/** In the working folder: the store named after the log or, without a log, the one that was used last. */
export function usualStore(log: string | undefined): string {
  if (log !== undefined) {
    const shown = log.includes("://") ? withoutPassword(log).replace(/\?.*/s, "").replace(/[:@]/g, "-") : nameOf(log);
    // A wildcard's store is named after the folder above it.
    const name = basename(resolve(shown.replace(/[^\\/]*[*?].*/s, "")));
    return `${name.replace(/(\.(csv|tsv|txt|xes|xlsx|parquet))?(\.gz)?$/i, "")}.review`;
  }
  // A store that has lost its database is found by its files, so that it is refused and not passed over.
  const usedAt = (folder: string): number =>
    Math.max(
      ...[STORE_FILE, `${STORE_FILE}-wal`].map(
        (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
      ),
    ) ||
    (statSync(join(folder, "files"), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const stores = readdirSync(".", { withFileTypes: true })
    .filter(
      (entry) =>
        entry.isDirectory() &&
        entry.name.endsWith(".review") &&
        !Object.values(DEMO_STORES).includes(entry.name) &&
        usedAt(entry.name),
    )
    .map(({ name }) => name);
  return stores.sort((a, b) => usedAt(b) - usedAt(a))[0] ?? "offpath.review";
}
