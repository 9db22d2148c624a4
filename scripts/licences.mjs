import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of each package in a bundle, which has to travel with its code. */
export function licencesOf(metafile) {
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return Array.from(folders, (folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((own) => /^licen[cs]e/i.test(own));
    return `${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}\n`;
  }).join("\n");
}
