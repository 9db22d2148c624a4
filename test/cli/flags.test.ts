import { readdirSync, readFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { parseAst } from "vitest/node";
import { program } from "../../src/cli/program.ts";

const SOURCE = new URL("../../src/", import.meta.url);
const flags = new Set(program().commands.flatMap(({ options }) => options.map(({ long }) => long)));
// Dashes at the end of a text begin a flag whose name is filled in. A CSS variable is no flag.
const FLAG = new RegExp(`(?<![\\w-]|var\\()(${[...flags].join("|")}|--$)(?![\\w-]|:\\s*[#\\d])`, "g");

/** The strings of a syntax tree, and the fixed parts of its templates. */
function textsIn(node) {
  if (typeof node !== "object" || node === null) return [];
  if (node.type === "TemplateElement") return [node.value.cooked ?? node.value.raw];
  if (node.type === "Literal") return typeof node.value === "string" ? [node.value] : [];
  return Object.values(node).flatMap(textsIn);
}

function flagsIn(source) {
  if (!source.includes("--")) return [];
  const tree = parseAst(transformSync(source, { loader: "ts" }).code);
  return textsIn(tree).flatMap((text) => text.match(FLAG) ?? []);
}

test("no string outside src/cli names a flag", () => {
  const sample = `f("Give --out.", \`(--seed \${--count}) or --\${name}\`, "var(--top)"); // --json`;
  expect(flagsIn(sample)).toEqual(["--out", "--seed", "--"]);
  const paths = readdirSync(SOURCE, { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts") && !path.startsWith("cli/"));
  expect(paths).toContain("review/review.ts");
  const found = paths.flatMap((path) =>
    flagsIn(readFileSync(new URL(path, SOURCE), "utf8")).map((flag) => `${path}: ${flag}`),
  );
  expect(found).toEqual([]);
});
