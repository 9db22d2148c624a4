import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inject } from "vitest";

export const BIN = fileURLToPath(new URL("../../dist/js/main.js", import.meta.url));

export const freshFolder = () => mkdtempSync(join(inject("temporaryFolder"), "files-"));

/** The running test file's folder. */
export let scratch = freshFolder();

export function renewScratch() {
  rmSync(scratch, { recursive: true, force: true });
  scratch = freshFolder();
}

/** Writes a file that outlasts the test file, for the support modules, which several test files share. */
export function lastingFile(content, name) {
  const path = join(freshFolder(), name);
  writeFileSync(path, content);
  return path;
}

let written = 0;

/** Writes a scratch file and returns its path. */
export function file(content, name = `file-${++written}`) {
  const path = join(scratch, name);
  writeFileSync(path, content);
  return path;
}

/** Runs a program in the scratch folder. Vitest cannot interrupt the wait, so it has a limit of its own. */
export function finished(program, args, options = {}) {
  return spawnSync(program, args.map(String), {
    cwd: scratch,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    timeout: 110_000,
    ...options,
  });
}

/** Runs the built command in the scratch folder, in a zone that is not UTC. */
export function offpath(...args) {
  return finished(process.execPath, [BIN, ...args], { env: { ...process.env, TZ: "Asia/Kolkata" } });
}
