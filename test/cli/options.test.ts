import { expect, test } from "vitest";
import { program } from "../../src/cli/program.ts";
import { refusingRepeats } from "../../src/cli/repeated-options.ts";
import * as library from "../../src/index.ts";
import { file, offpath } from "../support/files.ts";
import { logOf } from "../support/logs.ts";

const log = await logOf("A B", "A C");
const path = file("case,activity,time,x,y\n1,A,2024-03-05,1,2\n1,B,2024-03-06,1,2\n");

test("every option that takes a value refuses a second one, unless its help says that it may be repeated", () => {
  for (const command of refusingRepeats(program()).commands) {
    for (const { long, required, argChoices, description } of command.options) {
      if (!required) continue;
      const [first, second] = argChoices ?? ["1", "2"];
      const parse = () => command.parseOptions([long, first, `${long}=${second}`]);
      if (/repeat/.test(description)) parse();
      else expect(parse, `${command.name()} ${long}`).toThrow(`${long} is given twice, as "${first}" and "${second}".`);
    }
  }
});

test("the refusal says what to write instead, and that works", () => {
  const twice = offpath("label", path, "--deviant-if", "Existence[A]", "--deviant-if", "Absence[B]");
  expect([twice.status, twice.stdout]).toEqual([1, ""]);
  expect(twice.stderr).toContain('Join the rules with "or" or "and"');
  expect(offpath("label", path, "--deviant-if", "(Existence[A]) or (Absence[B])").stdout).toContain("1,deviant");
  expect(offpath("evaluate", path, "--learners", "trees", "--learners", "linear").stderr).toContain("with commas");
  expect(offpath("inspect", path, "--ignore", "x", "--ignore", "y", "--json", "--json").status).toBe(0);
});

const WITHOUT_OPTIONS = ["InputError", "describeModel", "loadModel", "saveModel", "replay"];
const AT_ONCE = ["activeLearning", "explain", "features", "inspect", "label", "overview", "score", "scoreInJobs"];
const WITHOUT_DATA = ["demo", "sample", "serveMonitor", "worker"];

test.each(Object.entries(library).filter(([verb]) => !WITHOUT_OPTIONS.includes(verb)))(
  "%s refuses an unknown option",
  async (verb, run) => {
    const options = { colour: "red" };
    const call = () => (WITHOUT_DATA.includes(verb) ? run(options) : run(log, options));
    const refusal = `${verb} has no option "colour".`;
    if (verb === "Monitor") expect(() => new library.Monitor(options)).toThrow(refusal);
    else if (AT_ONCE.includes(verb)) expect(call).toThrow(refusal);
    else await expect(call()).rejects.toThrow(refusal);
  },
);

test("the refusal is an InputError that names the nearest option", async () => {
  const error = await library.train(log, { labels: ["c1"], prefix: 3 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.InputError);
  expect(error.message).toBe('train has no option "prefix". The nearest is "prefixes".');
  await expect(library.readLog(path, { timezone: "UTC" })).rejects.toThrow('The nearest is "timeZone".');
});

test("an undefined option counts as left out, and any verb takes onProgress", () => {
  expect(library.label(log, { deviantIf: "Existence[B]", colour: undefined, onProgress() {} })).toHaveLength(2);
});

test("an address in the wrong place is named without its password", () => {
  const address = "postgres://ann:s3cret@127.0.0.1/erp";
  for (const args of [[address], ["score", path, "--model", address]])
    expect(offpath(...args).stderr).toContain("postgres://ann@127.0.0.1/erp");
});
