import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const SOURCE = new URL("../src/", import.meta.url);
const TOP_DOWN =
  `cli index.ts report.ts library-options.ts demo.ts worker.ts evaluate review monitor findings view serve active feature-table
  explain jobs training model normality learners features rules context labels sample ingest log core`.split(/\s+/);

const files = readdirSync(SOURCE, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"));
const importsOf = (path) =>
  Array.from(readFileSync(new URL(path, SOURCE), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, target]) =>
    posix.join(posix.dirname(path), target),
  );

test("imports point down the table of docs/architecture.md", () => {
  const levelOf = (path) => TOP_DOWN.indexOf(path.split("/")[0]);
  const upward = (path) => importsOf(path).filter((target) => levelOf(target) < levelOf(path));
  expect(files.flatMap((path) => upward(path).map((target) => `${path} imports ${target}`))).toEqual([]);
});

test("no files import each other in a circle", () => {
  const left = new Map(files.map((path) => [path, importsOf(path)]));
  for (let before = Infinity; left.size < before; ) {
    before = left.size;
    for (const [path, targets] of left) if (!targets.some((target) => left.has(target))) left.delete(path);
  }
  expect([...left.keys()]).toEqual([]);
});

test("no folder holds more than about a dozen files", () => {
  const counts = new Map();
  for (const path of files) counts.set(posix.dirname(path), (counts.get(posix.dirname(path)) ?? 0) + 1);
  // This one has a file for each command.
  counts.delete("cli/commands");
  expect([...counts].filter(([, count]) => count > 13)).toEqual([]);
});
