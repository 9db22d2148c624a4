import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileError, InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { Conclusion } from "../../findings/finding.ts";
import type { CaseLabel } from "../../labels/labels.ts";
import { DecisionLog } from "./decision-log.ts";
import { ReviewStore, STORE_FILE } from "./store.ts";

const FILES = [STORE_FILE, `${STORE_FILE}-wal`];

/** What reviewers have decided. A running app locks its store, so a copy is read. */
export function readStore(folder: string): { labels: CaseLabel[]; conclusions: Conclusion[]; controls?: string } {
  if (!existsSync(join(folder, STORE_FILE)))
    throw new InputError("no-store", said`${folder} holds no review. Give ${option("store")} a review's folder.`, {
      path: folder,
    });
  const copy = mkdtempSync(join(tmpdir(), "offpath-store-"));
  try {
    copyFiles(folder, copy);
    const store = new ReviewStore(copy);
    const decisionLog = new DecisionLog(store);
    const read = { labels: decisionLog.labels(), conclusions: decisionLog.conclusions(), controls: store.controls };
    store.close();
    return read;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

/** The two files fit together unless the app has moved its write-ahead log into the database meanwhile. */
function copyFiles(folder: string, copy: string): void {
  const changedAt = (): number => statSync(join(folder, STORE_FILE)).mtimeMs;
  try {
    for (let before: number | undefined; before !== changedAt(); ) {
      before = changedAt();
      for (const name of FILES) {
        rmSync(join(copy, name), { force: true });
        if (existsSync(join(folder, name))) copyFileSync(join(folder, name), join(copy, name));
      }
    }
  } catch (error) {
    throw fileError(folder, error);
  }
}
