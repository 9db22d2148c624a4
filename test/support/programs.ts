import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names
    .flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]))
    .find(existsSync);
}

export const CHROMIUM = onPath("chromium", "chromium-browser", "google-chrome", "chrome");
export const REDIS = onPath("redis-server", "valkey-server");
/** Debian keeps the server's programs off PATH, in a folder for each version. */
const DEBIAN_POSTGRES = "/usr/lib/postgresql";
export const INITDB =
  onPath("initdb") ??
  (existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [])
    .map((version) => join(DEBIAN_POSTGRES, version, "bin/initdb"))
    .findLast(existsSync);
export const OPENSSL = onPath("openssl");

/** For the slow tests, which fail without their programs. */
export function needed(debianPackage, ...names) {
  const path = onPath(...names);
  if (!path) throw new Error(`No ${names[0]} is on PATH. Install it (Debian: apt install ${debianPackage}).`);
  return path;
}

/** Vitest's global setup: says which tests cannot run here, and in CI refuses to go on without them. */
export default function setup() {
  const lacking = [
    !CHROMIUM && "The browser tests are SKIPPED: no chromium is on PATH. Install it (Debian: apt install chromium).",
    !REDIS && "The Redis tests are SKIPPED: no redis-server is on PATH. Install it (Debian: apt install redis-server).",
    !INITDB && "The PostgreSQL tests are SKIPPED: no initdb was found. Install it (Debian: apt install postgresql).",
  ].filter(Boolean);
  if (lacking.length && process.env.OFFPATH_SKIP_NOTHING) throw new Error(lacking.join("\n"));
  return () => {
    for (const line of lacking) console.warn(line);
  };
}

/** `npm run test:slow` repeats more often, and tries the variants that differ little, for which CI has no time. */
export const THOROUGH = !!process.env.OFFPATH_THOROUGH;
