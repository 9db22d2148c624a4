import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Random } from "../src/core/random.ts";
import { readLog, replay } from "../src/index.ts";
import { offpathHere } from "./support/commands.ts";
import { BIN, file, finished, scratch } from "./support/files.ts";
import { csvOf, plantedCases, START } from "./support/logs.ts";
import { REDIS, THOROUGH } from "./support/programs.ts";
import { freePort, redisServer } from "./support/redis.ts";
import { started, until } from "./support/servers.ts";

const ROOT = new URL("../", import.meta.url);
const PAGES = [
  "README.md",
  ...readdirSync(new URL("docs", ROOT)).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const textOf = (page) => readFileSync(new URL(page, ROOT), "utf8");
const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(new RegExp(`\`\`\`${language}\\r?\\n(.*?)\`\`\``, "gs")), ([, block]) => block);
const commandsOf = (page) =>
  blocksOf(page, "sh")
    .flatMap((block) => block.split("\n").map((line) => line.replace(/ +#.*/, "")))
    .filter((line) => /^(offpath|curl) /.test(line));

test("the library page's examples run", () => {
  const built = JSON.stringify(new URL("dist/js/index.js", ROOT).href);
  const examples = blocksOf("docs/library.md", "ts").join("").replace("cases: 5000", "cases: 400");
  const script = file(examples.replaceAll('"offpath"', built), "example.mjs");
  const { stdout, stderr } = finished(process.execPath, [script]);
  expect(stderr).toBe("");
  expect(stripVTControlCharacters(stdout)).toMatch(/^Trained for finished cases[\s\S]*\n3 74\n\d+ alarms\n$/);
  expect(stdout).toContain("\noption-of-other-learner epochs\n");
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  for (const [, path, anchor] of textOf(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)) {
    const target = new URL(path, new URL(page, ROOT));
    expect(existsSync(target), path).toBe(true);
    if (!anchor) continue;
    const headings = Array.from(textOf(target).matchAll(/^#+ (.*)/gm), ([, title]) => title.toLowerCase());
    expect(headings.map((title) => title.replace(/[^\w -]/g, "").replaceAll(" ", "-"))).toContain(anchor);
  }
});

test.each([
  ["docs/architecture.md", ""],
  ["docs/papers.md", "src/"],
])("the source files that %s names exist", (page, folder) => {
  // The recipes name the files that their reader is to write.
  const text = textOf(page).replace(/Write `.*?`/g, "");
  const paths = Array.from(text.matchAll(/`([a-z]+\/[\w/-]+(?:\.ts)?)`/g), ([, path]) => folder + path);
  expect(paths.length).toBeGreaterThan(10);
  expect(paths.filter((path) => !existsSync(new URL(path, ROOT)))).toEqual([]);
});

/** Synthetic visits with the activities of the public sepsis log. */
function visits() {
  const random = new Random(1);
  return Array.from({ length: 300 }, (_, visit) => {
    const lactate = 1 + 4 * random.uniform();
    const steps = ["ER Registration", "LacticAcid", lactate > 4 ? "Admission IC" : "Admission NC", "Release A"];
    return steps.map((activity, at) => {
      const time = new Date(START + (24 * visit + at) * 3_600_000);
      return { case: visit, activity, time, LacticAcid: at === 1 ? lactate : undefined };
    });
  }).flat();
}

/** These pages train networks or dozens of models, and name no case or activity of the sample. */
const EXPERIMENTS = ["docs/researcher.md", "docs/evaluating.md", "docs/papers.md"];

function writeSmallLog(folder) {
  const { events, labels, deviants } = plantedCases({ cases: 120, share: 0.4 });
  writeFileSync(join(folder, "log.csv"), csvOf(events));
  writeFileSync(join(folder, "labels.csv"), csvOf(labels));
  writeFileSync(join(folder, "known-ids.txt"), deviants.slice(0, 30).join("\n"));
}

const CASES = 400;
/** The first pages that a newcomer follows. */
const ALWAYS_RUN = ["README.md", "docs/auditor.md", "docs/commands.md", "docs/monitoring.md", "docs/rules.md"];

describe.skipIf(process.platform === "win32" || !REDIS)("the commands run", () => {
  const [given, bin] = ["given", "bin"].map((name) => join(scratch, name));

  beforeAll(async () => {
    await offpathHere("sample", "--cases", CASES, "--out", "given");
    const write = (name, content) => writeFileSync(join(given, name), content);
    const [log, known] = ["log.csv", "known-frauds.txt"].map((name) => join(given, name));
    const [header, ...rows] = readFileSync(log, "utf8").split("\n");
    write("known-ids.txt", readFileSync(known));
    write("february.csv", [header, ...rows.map((row) => row.replace("PO-", "FEB-"))].join("\n"));
    write("controls.txt", readFileSync(new URL("controls/purchase-to-pay.txt", ROOT)));
    write("sepsis.xes.gz", csvOf(visits()));
    const events = [...replay(await readLog(log))].slice(0, 200);
    write("events.jsonl", events.map((event) => JSON.stringify(event)).join("\n"));
    await offpathHere("train", log, "--labels", known, "--out", "given/model.json");
    await offpathHere("train", log, "--labels", known, "--prefixes", 9, "--out", "given/early.json");
    cpSync(join(given, "early.json"), join(given, "newer.json"));
    mkdirSync(bin);
    writeFileSync(join(bin, "offpath"), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o755 });
  });

  const pages = PAGES.filter((page) => commandsOf(page).length && (THOROUGH || ALWAYS_RUN.includes(page)));
  test.each(pages)("of %s", async (page) => {
    const cwd = join(scratch, page);
    cpSync(given, cwd, { recursive: true });
    if (EXPERIMENTS.includes(page)) writeSmallLog(cwd);
    const how = { cwd, env: { ...process.env, PATH: bin + delimiter + process.env.PATH } };
    // Free ports stand in for the usual ones, where the user may have a real review open.
    const ports = {};
    const redis = textOf(page).includes("redis://queue") && (await redisServer()).url;
    const reviews = [];
    for (const written of commandsOf(page)) {
      const isReview = /^offpath (review|demo)/.test(written);
      // The demo's test makes the sample at its full size.
      const size = written.startsWith("offpath sample") ? ` --cases ${CASES}` : "";
      const whole = written + (isReview ? " --no-open --port 4680" : size);
      for (const [port] of whole.matchAll(/468[01]\b/g)) ports[port] ??= await freePort();
      const line = whole
        .replace(/468[01]\b/g, (port) => ports[port])
        .replace("redis://queue:6379", redis)
        .replace(/^curl/, "curl --fail --silent --show-error");
      if (isReview) await reviews.pop()?.stop();
      const run = started("sh", ["-c", `exec ${line}`], how);
      onTestFinished(() => run.stop("SIGKILL"));
      if (isReview) reviews.push(run);
      const isServing = () => /Press Ctrl-C|Taking jobs/.test(run.stderr);
      await until(() => run.child.exitCode !== null || isServing(), 100);
      expect(run.child.exitCode ?? 0, `${written}\n${run.stderr}`).toBe(0);
    }
  });
});
