import { open, rename, rm, writeFile } from "node:fs/promises";
import { fileError } from "./errors.ts";

/** Writes beside `path` and then renames, so that a reader finds the old file or the whole new one. */
export async function writeAtomically(path: string, content: string | Iterable<string>): Promise<void> {
  const draft = `${path}.${process.pid}-${process.hrtime.bigint()}.tmp`;
  try {
    const file = await open(draft, "wx");
    try {
      await writeFile(file, content);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw fileError(path, error);
  }
}
