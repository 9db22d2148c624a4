import { createHash, randomUUID } from "node:crypto";
import {
  appendFile,
  closeSync,
  createReadStream,
  existsSync,
  fsync,
  mkdirSync,
  openSync,
  readdirSync,
  statSync,
} from "node:fs";
import { type FileHandle, open, rename, rm, utimes } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { fileError, InputError, NotFound, NotSaved } from "../../core/errors.ts";
import type { Upload } from "../import/import-schemas.ts";

const STORED_NAME = /^([0-9a-f]{64}|[0-9a-f-]{36}\.part)$/;
const CHUNK_BYTES = 1 << 20;

export async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) hash.update(chunk);
  return hash.digest("hex");
}

async function isSameContent(path: string, other: string): Promise<boolean> {
  const files: FileHandle[] = [];
  const buffers = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];
  try {
    for (const name of [path, other]) files.push(await open(name));
    for (;;) {
      const reads = await Promise.all(files.map((file, at) => file.read(buffers[at], 0, CHUNK_BYTES, null)));
      const [chunk, otherChunk] = reads.map(({ buffer, bytesRead }) => buffer.subarray(0, bytesRead));
      if (!chunk.equals(otherChunk)) return false;
      if (!chunk.length) return true;
    }
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}

/** Copies of the logs of a review, by their SHA-256, so that it resumes without the originals. */
export class StoredFiles {
  readonly #folder: string;

  constructor(store: string) {
    this.#folder = join(store, "files");
  }

  async add(name: string, bytes: AsyncIterable<Uint8Array>): Promise<Upload> {
    const draft = join(this.#folder, `${randomUUID()}.part`);
    const hash = createHash("sha256");
    try {
      // Nothing waits before the bytes are read, so that a stream which fails to open is heard.
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      const file = openSync(draft, "wx", 0o600);
      try {
        for await (const chunk of bytes) {
          hash.update(chunk);
          await promisify(appendFile)(file, chunk);
        }
        await promisify(fsync)(file);
      } finally {
        closeSync(file);
      }
      const sha256 = hash.digest("hex");
      if ((await hashOf(draft)) !== sha256)
        throw new NotSaved(
          "not-saved",
          `Not saved: the disk did not keep all of ${name}. Check its space, and try again.`,
          { file: name },
        );
      await rename(draft, join(this.#folder, sha256));
      return { name, sha256 };
    } catch (error) {
      await rm(draft, { force: true });
      throw fileError(name, error);
    }
  }

  /** The hash of the copy that equals a regular file of `size` bytes. Comparing is much quicker than adding it again. */
  async copyOf(path: string, size: number): Promise<string | undefined> {
    for (const name of this.names()) {
      const mayBe = !name.endsWith(".part") && this.sizeOf(name) === size;
      if (mayBe && (await isSameContent(path, join(this.#folder, name)).catch(() => false))) return name;
    }
    return undefined;
  }

  /** Changes when a copy is written to. A missing one has none. */
  stampOf({ sha256 }: Pick<Upload, "sha256">): string | undefined {
    const found = statSync(join(this.#folder, sha256), { throwIfNoEntry: false });
    return found && `${found.size} ${found.mtimeMs}`;
  }

  /** The path of a copy that still has its hash. */
  async checkedPath({ sha256, name }: Upload): Promise<string> {
    const path = join(this.#folder, sha256);
    const remedy = "Give offpath the original file again, or copy it there.";
    if (!existsSync(path))
      throw new NotFound("stored-file-missing", `${name} is not in the store as ${path}. ${remedy}`, {
        file: name,
        path,
      });
    const found = await hashOf(path).catch((error) => Promise.reject(fileError(path, error)));
    if (found === sha256) return path;
    // A disk can spoil a file and leave its stamp, which must not go on vouching for it.
    await utimes(path, new Date(), new Date()).catch(() => {});
    throw new InputError(
      "stored-file-damaged",
      `The store's copy of ${name}, ${path}, is cut short or damaged. ${remedy}`,
      { file: name, path },
    );
  }

  sizeOf(sha256: string): number {
    return statSync(join(this.#folder, sha256)).size;
  }

  names(): string[] {
    return existsSync(this.#folder) ? readdirSync(this.#folder).filter((name) => STORED_NAME.test(name)) : [];
  }

  /** Removes what was uploaded but never loaded. */
  async keepOnly(wanted: readonly Upload[]): Promise<void> {
    for (const name of this.names())
      if (!wanted.some(({ sha256 }) => sha256 === name)) await rm(join(this.#folder, name));
  }
}
