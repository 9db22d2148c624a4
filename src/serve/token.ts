import { randomBytes } from "node:crypto";
import { chmod, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileError } from "../core/errors.ts";

/** The folder itself is left alone, since it may be one that holds other things too. */
const STORE_ENTRIES = ["token", "files", "review.db", "review.db-wal", "monitor.db", "monitor.db-wal"];
const TOKEN_PATH = /^\/token\/([^/]+)(\/.*)$/;

export function newToken(): string {
  return randomBytes(24).toString("hex");
}

/** A path may start with /token/TOKEN, so that a program can use a server's address as the base of others. */
export function splitPath(path: string): { token?: string; route: string } {
  const [, token, route = path] = TOKEN_PATH.exec(path) ?? [];
  return { token, route };
}

/** The token that an address printed by a server holds. */
export function tokenIn(address: string): string | undefined {
  const { pathname, searchParams } = new URL(address);
  return splitPath(pathname).token ?? searchParams.get("token") ?? undefined;
}

/** Closes an open store to other accounts, since a copied one has often lost its modes. */
export async function makePrivate(store: string): Promise<void> {
  for (const path of STORE_ENTRIES.map((name) => join(store, name))) {
    // An entry may be absent, and some disks have no modes.
    await stat(path)
      .then(({ mode }) => (mode & 0o077 ? chmod(path, mode & 0o700) : undefined))
      .catch(() => {});
  }
}

/** The token of an open store, which is made at the first call. */
export async function storedToken(store: string): Promise<string> {
  const path = join(store, "token");
  try {
    const kept = (await readFile(path, "utf8").catch(emptyIfAbsent)).trim();
    if (/^[\w-]{16,}$/.test(kept)) return kept;
    const token = newToken();
    await writeFile(path, `${token}\n`, { mode: 0o600, flush: true });
    return token;
  } catch (error) {
    throw fileError(path, error);
  }
}

function emptyIfAbsent(error: NodeJS.ErrnoException): string {
  if (error.code === "ENOENT") return "";
  throw error;
}
