import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { file, scratch } from "./support/files.ts";

test("the library page's examples run", () => {
  const page = readFileSync(new URL("../docs/library.md", import.meta.url), "utf8");
  const code = Array.from(page.matchAll(/```ts\n(.*?)```/gs), ([, block]) => block).join("");
  const built = JSON.stringify(new URL("../dist/js/index.js", import.meta.url).href);
  const script = file(code.replace('"offpath"', built), "example.mjs");
  const { stdout, stderr } = spawnSync(process.execPath, [script], { cwd: scratch, encoding: "utf8" });
  expect(stderr).toBe("");
  expect(stdout).toMatch(/^Trained for finished cases[\s\S]*\n3 100\n$/);
});
