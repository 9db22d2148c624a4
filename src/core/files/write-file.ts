import { rmSync } from "node:fs";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { fileError } from "../errors.ts";

/** Joins many small pieces of text into few large ones, since each write has a fixed cost. */
export function* inBatches(pieces: Iterable<string>, length: number = 1 << 16): Generator<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < length) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

const drafts = new Set<string>();

/** For a process that is about to end in the middle of a write. */
export function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/** Writes beside `path` and then renames, so that a reader finds the old file or the whole new one. */
export async function writeAtomically(
  path: string,
  content: Iterable<string> | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const draft = `${path}.${process.pid}-${process.hrtime.bigint()}.tmp`;
  drafts.add(draft);
  try {
    const file = await open(draft, "wx");
    try {
      await writeFile(
        file,
        content instanceof Uint8Array || Symbol.asyncIterator in content ? content : inBatches(content),
      );
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw fileError(path, error);
  } finally {
    drafts.delete(draft);
  }
}
