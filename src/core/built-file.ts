import { readFileSync } from "node:fs";

/** A file under dist/. Modules lie two folders deep in the source and in the build, so one path serves both. */
export function builtFile(path: string): URL {
  return new URL(`../../dist/${path}`, import.meta.url);
}

export function packageFacts(): { version: string; description: string } {
  return JSON.parse(readFileSync(builtFile("../package.json"), "utf8"));
}
