import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { chmod, mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { builtFile } from "../../core/built-file.ts";
import { writeAtomically } from "../../core/files/write-file.ts";
import { packed, unpacked } from "./packed-file.ts";

/** A file of a cache, or the draft of one. */
const CACHE_NAME = /^[0-9a-f]{64}\./;

let build: string | undefined;

/** Differs between any two builds that might work something out differently, whatever their version numbers. */
function buildId(): string {
  if (build) return build;
  const hash = createHash("sha256").update(process.version);
  // The name of a chunk holds the hash of its content.
  for (const name of readdirSync(builtFile("js")).sort())
    hash.update(/-[A-Z\d]{8}\.js$/.test(name) ? name : readFileSync(builtFile(`js/${name}`)));
  build = hash.update(readFileSync(builtFile("kernels.wasm"))).digest("hex");
  return build;
}

/** Values that this build has worked out from `source`, in a store's folder. Any may be lost, so nothing here throws. */
export class Cache<Values> {
  readonly #folder: string;
  readonly #key: string;
  /** The latest value under each name that is not on its way to the disk yet. */
  readonly #waiting = new Map<string, unknown>();
  #work: Promise<unknown> = Promise.resolve();

  constructor(store: string, source: unknown) {
    this.#folder = join(store, "cache");
    this.#key = createHash("sha256").update(buildId()).update(JSON.stringify(source)).digest("hex");
  }

  has(name: keyof Values & string): boolean {
    return existsSync(this.#pathOf(name));
  }

  /** With `isShared`, threads can read its arrays without a copy. */
  read<Name extends keyof Values & string>(name: Name, isShared = false): Values[Name] | undefined {
    try {
      return unpacked(this.#pathOf(name), isShared ? SharedArrayBuffer : ArrayBuffer) as Values[Name];
    } catch {
      // Without the file, the value is written again.
      try {
        rmSync(this.#pathOf(name));
      } catch {}
      return undefined;
    }
  }

  /** Returns at once. Of several values that wait for the disk under one name, only the last is written. */
  write<Name extends keyof Values & string>(name: Name, value: Values[Name]): void {
    this.#waiting.set(name, value);
    this.#inTurn(async () => {
      if (this.#waiting.get(name) !== value) return;
      this.#waiting.delete(name);
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await writeAtomically(this.#pathOf(name), packed(value));
      await chmod(this.#pathOf(name), 0o600);
    });
  }

  /** Once `before` has settled, removes drafts and what was made from other sources or by other builds. */
  tidy(before?: Promise<void>): void {
    this.#inTurn(async () => {
      await before;
      for (const name of await readdir(this.#folder)) {
        const isOld = CACHE_NAME.test(name) && (!name.startsWith(this.#key) || name.endsWith(".tmp"));
        if (isOld) await rm(join(this.#folder, name));
      }
      // A copied store has often lost its modes.
      await chmod(this.#folder, 0o700);
    });
  }

  /** Settles when all that was asked for so far is done. */
  async written(): Promise<void> {
    await this.#work;
  }

  #pathOf(name: string): string {
    return join(this.#folder, `${this.#key}.${name}`);
  }

  #inTurn(step: () => Promise<unknown>): void {
    this.#work = this.#work.then(step).catch(() => {});
  }
}
