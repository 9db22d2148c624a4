import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const SOURCE = fileURLToPath(new URL("src/", import.meta.url)).replaceAll("\\", "/");

/** Started late, one of these would run on alone at the end. Those that mostly wait alternate with those that compute. */
const LONG = [
  "docs",
  "monitor-redis",
  "learner-contract",
  "jobs",
  "review-store",
  "monitor-requests",
  "damage",
  "redis-faults",
  "cli",
  "review-actions",
  "endings",
];

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const long = LONG.flatMap((name) => files.filter(({ moduleId }) => moduleId.endsWith(`/${name}.test.ts`)));
    return [...new Set([...long, ...(await super.sort(files))])];
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: mode === "slow" ? [] : ["test/slow/**"],
    // Many tests wait for servers, so three at a time pay even on two cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // A worker loads the source, trains the shared models and starts its browser once for all its files.
    isolate: false,
    // Node imports the source, so Vitest cannot tell which tests a change to it concerns.
    server: { deps: { external: [new RegExp(`^${SOURCE.replace(/\W/g, "\\$&")}`)] } },
    execArgv: [
      "--enable-source-maps",
      "--import",
      new URL("test/support/loading/source-loader.mjs", import.meta.url).href,
    ],
    forceRerunTriggers: [`${SOURCE}**`],
    // With this set, each Node that a test starts would first parse every root certificate.
    env: { NODE_EXTRA_CA_CERTS: "", OFFPATH_THOROUGH: mode === "slow" ? "1" : "" },
    sequence: { sequencer: LongFirst },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    globalSetup: ["test/support/programs.ts", "test/support/temporary-folder.ts"],
    setupFiles: ["test/support/loading/source-lines.ts", "test/support/each-file.ts"],
  },
}));
