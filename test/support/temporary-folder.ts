import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest's global setup: one folder holds all that the tests write, and goes when the run ends. */
export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), "offpath-test-"));
  project.provide("temporaryFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
