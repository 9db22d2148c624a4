// Builds dist/: the WebAssembly kernels, the bundled JavaScript, the pages and the type declarations.
import { execFileSync, execSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licencesOf } from "./licences.mjs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
// These load far sooner as part of the chunks, like the devDependencies that the source imports. The types need them.
const BUNDLED = /^(zod|hono|hyparquet|@hono\/zod-openapi)$/;

// Its messages in other languages are over half of zod, and every command that loads a model would have to parse them.
const englishZod = {
  name: "english-zod",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

rmSync("dist", { recursive: true, force: true });
for (const folder of ["kernels", "kernels/csv", "kernels/sqlite"])
  execFileSync(process.execPath, ["scripts/build-kernels.mjs", folder], { stdio: "inherit" });
// A few chunks load some 45 ms sooner than a file for each module. They lie two folders deep, like the source.
const program = await build({
  entryPoints: {
    main: "src/cli/main.ts",
    index: "src/index.ts",
    report: "src/report.ts",
    "fit-worker": "src/jobs/worker.ts",
    "trial-worker": "src/evaluate/worker.ts",
    "score-worker": "src/jobs/score-worker.ts",
    "count-worker": "src/jobs/count-worker.ts",
    "split-worker": "src/ingest/csv/split-worker.ts",
    "block-worker": "src/ingest/parquet/block-worker.ts",
    converter: "src/ingest/io/converter.ts",
    "training-worker": "src/review/retraining/worker.ts",
  },
  outdir: "dist/js",
  bundle: true,
  splitting: true,
  plugins: [englishZod],
  external: Object.keys(dependencies).filter((name) => !BUNDLED.test(name)),
  // Bundled CommonJS packages require Node's own modules.
  banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
});
const pages = await build({
  entryPoints: { review: "web/review/main.tsx", monitor: "web/monitor/main.tsx", index: "web/index.html" },
  outdir: "dist/web",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  jsx: "automatic",
  loader: { ".html": "copy" },
  target: ["chrome123", "firefox120", "safari17.5"],
});
writeFileSync("dist/js/licences.txt", licencesOf(program.metafile));
writeFileSync("dist/web/licences.txt", licencesOf(pages.metafile));
execSync("npx tsc", { stdio: "inherit" });
