import { createHash, randomUUID } from "node:crypto";
import { appendFile, closeSync, existsSync, fsync, mkdirSync, openSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { fileError, NotFound } from "../core/errors.ts";
import type { Upload } from "./import-schemas.ts";

const OWN_NAME = /^([0-9a-f]{64}|[0-9a-f-]{36}\.part)$/;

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
      await rename(draft, join(this.#folder, sha256));
      return { name, sha256 };
    } catch (error) {
      await rm(draft, { force: true });
      throw fileError(name, error);
    }
  }

  pathOf({ sha256, name }: Upload): string {
    const path = join(this.#folder, sha256);
    if (existsSync(path)) return path;
    throw new NotFound(`${name} is not in the store as ${path}. Upload it again, or copy it there.`);
  }

  /** Removes what was uploaded but never loaded. */
  async keepOnly(wanted: readonly Upload[]): Promise<void> {
    for (const name of await readdir(this.#folder).catch(() => [])) {
      if (OWN_NAME.test(name) && !wanted.some(({ sha256 }) => sha256 === name)) await rm(join(this.#folder, name));
    }
  }
}
