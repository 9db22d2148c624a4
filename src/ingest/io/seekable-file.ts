import { randomUUID } from "node:crypto";
import { readSync } from "node:fs";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The first bytes, and all of them. */
export interface Bytes {
  readonly start: Buffer;
  readonly chunks: AsyncGenerator<Buffer>;
  /** The file that holds just these bytes, unless they come from a pipe or are unpacked. */
  readonly path?: string;
  /** Reports progress for a reader that takes so many bytes from `path` instead of `chunks`. */
  readonly onRead?: (bytes: number) => void;
}

/** For formats that are read from their end. What comes from a pipe goes to a nameless file, up to just past `most` bytes. */
export async function seekableFile({ path, chunks }: Bytes, most: number): Promise<FileHandle> {
  if (path) {
    await chunks.next().then(() => chunks.return(undefined));
    return open(path);
  }
  const temporary = join(tmpdir(), `offpath-${randomUUID()}`);
  const file = await open(temporary, "wx+", 0o600);
  try {
    await unlink(temporary);
    let size = 0;
    for await (const chunk of chunks) {
      await file.writeFile(chunk);
      size += chunk.length;
      if (size > most) break;
    }
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** A part of an open file, wherever earlier reads and writes have left off. */
export function partOf(descriptor: number, start: number, end: number): Buffer<ArrayBuffer> {
  const part = Buffer.alloc(end - start);
  readSync(descriptor, part, 0, part.length, start);
  return part;
}
