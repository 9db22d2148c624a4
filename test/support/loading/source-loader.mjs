// Lets Node itself import the source. Vitest puts a getter behind each imported name, which slows the inner loops.
import { readFileSync } from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

// Node runs the hooks below on a thread of their own, which imports this file again.
if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, nextResolve) {
  const isForReview = specifier === "piscina" && context.parentURL.includes("/src/review/");
  const isReused = isForReview && !process.env.OFFPATH_THOROUGH;
  return nextResolve(isReused ? new URL("reused-threads.mjs", import.meta.url).href : specifier, context);
}

export async function load(url, context, nextLoad) {
  if (!url.endsWith(".ts")) return nextLoad(url, context);
  const { transform } = await import("esbuild");
  const options = { loader: "ts", target: "node20", sourcefile: url, sourcemap: "inline", sourcesContent: false };
  const { code } = await transform(readFileSync(new URL(url), "utf8"), options);
  return { format: "module", source: code, shortCircuit: true };
}
