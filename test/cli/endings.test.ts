import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { offpathHere } from "../support/commands.ts";
import { BIN, file, finished, scratch } from "../support/files.ts";
import { THOROUGH } from "../support/programs.ts";
import { offpathStarted, until } from "../support/servers.ts";

const shell = (line) =>
  finished("sh", ["-c", `offpath() { "$NODE" "$BIN" "$@"; }; ${line}`], {
    env: { ...process.env, NODE: process.execPath, BIN },
  });

describe.skipIf(process.platform === "win32")("a command ends cleanly", () => {
  beforeAll(async () => {
    // Each output must overfill a pipe, and labels have the fewest bytes for a case.
    await offpathHere("sample", "--cases", 5000, "--out", "s");
    await offpathHere("sample", "--cases", 2000, "--out", "small");
    const flags = ["--labels", "small/labels.csv", "--learner", "linear", "--prefixes", 30];
    await offpathHere("train", "small/log.csv", ...flags, "--out", "m.json");
  });

  test.each([
    ["score small/log.csv --model m.json --every-prefix", /^case,prefix/],
    ["label s/log.csv --deviant-if 'length > 9'", /^case,label/],
    ["monitor --model m.json --replay small/log.csv", /^\{"case"/],
  ])("when the reader of %s closes the pipe", (command, firstLine) => {
    const { stdout, stderr } = shell(`(offpath ${command}; echo "exit $?" >&2) | head -n 1`);
    expect([stdout, stderr]).toEqual([expect.stringMatching(firstLine), "exit 0\n"]);
  });

  test.skipIf(!existsSync("/dev/full"))("when standard output is on a full disk", () => {
    const { status, stderr } = shell("offpath score small/log.csv --model m.json > /dev/full");
    expect([status, stderr]).toEqual([1, "Error: standard output: the disk is full. Free some space and try again.\n"]);
  });

  test.runIf(THOROUGH)("when the model does not fit on the disk, and keeps the one before", () => {
    const kept = file("the model before", "kept.json");
    const { status, stderr } = shell(
      "ulimit -f 8; offpath train small/log.csv --labels small/known-frauds.txt --out kept.json",
    );
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^Error: kept.json: the file would be larger/)]);
    expect(readFileSync(kept, "utf8")).toBe("the model before");
    expect(readdirSync(scratch).filter((name) => name.startsWith("kept"))).toEqual(["kept.json"]);
  });

  test("on Ctrl-C in the middle of a write, and leaves no part of the file", async () => {
    const folder = join(scratch, "big");
    const run = offpathStarted("sample", "--cases", 1_000_000, "--out", folder);
    await until(() => existsSync(folder) && readdirSync(folder).length);
    await run.stop("SIGINT");
    expect([run.child.signalCode, run.stderr, readdirSync(folder)]).toEqual(["SIGINT", "", []]);
  });
});

test("importing the library adds no exit hook to its host, and loads no metrics", () => {
  const script = `await import(${JSON.stringify(new URL("index.js", pathToFileURL(BIN)))});
    const loaded = Object.keys((await import("node:module")).createRequire(${JSON.stringify(BIN)}).cache);
    console.log(process.listenerCount("beforeExit"), loaded.filter((path) => path.includes("prom-client")));`;
  expect(finished(process.execPath, ["--input-type=module", "-e", script]).stdout).toBe("0 []\n");
});
