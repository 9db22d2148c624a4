// The logs that are timed. Each lies in a `folder` of its own, and comes with a file of `known` deviants, a file of
// `controls`, the `id` of a case, and a `rule` for `label`.
import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../src/core/files/write-file.ts";
import { Random } from "../src/core/random.ts";
import { thousands } from "../src/core/words.ts";
import { measured, OFFPATH, output } from "./timing.mjs";

function placeFor(scratch, name) {
  const folder = mkdtempSync(join(scratch, "log-"));
  const files = ["log.csv", "known-frauds.txt", "controls.txt", "early.model"];
  const [log, known, controls, early] = files.map((file) => join(folder, file));
  return { name, folder, log, known, controls, early };
}

/** The model for running cases, trained unless an earlier group has done that. */
export function earlyModel({ log, known, early }) {
  if (!existsSync(early)) measured(["train", log, "--labels", known, "--prefixes", 20, "--out", early]);
  return early;
}

export function* samples(scratch, sizes) {
  for (const cases of sizes) {
    const place = placeFor(scratch, `${thousands(cases)} cases`);
    yield {
      ...place,
      made: measured(["sample", "--cases", cases, "--out", place.folder]),
      labels: join(place.folder, "labels.csv"),
      controls: "controls/purchase-to-pay.txt",
      id: "PO-0000001",
      rule: "Existence[Change Price]",
    };
  }
}

/** Cases, their events, activities, and more columns. At least 30 cases are deviant, and have a step of their own. */
const SHAPES = {
  "long cases": { cases: 251, lengthOf: (at) => (at ? 200 : 50_000), activities: 20 },
  "5,000 activities": { cases: 10_000, lengthOf: () => 10, activities: 5000 },
  "300 columns": {
    cases: 5000,
    lengthOf: () => 10,
    activities: 20,
    more: (random) =>
      Array.from({ length: 300 }, (_, at) => (at % 2 ? random.below(1000) / 10 : `v${random.below(8)}`)),
  },
};
/** So that the tables take minutes. The comparison with the peer has the full size. */
const SMALLER = { "300 columns": { cases: 1500 } };
const KNOWN = 30;
const deviantEvery = ({ cases }) => Math.min(50, Math.floor(cases / KNOWN));

const CONTROLS = `One person: Same Person[A1, A2]
Late: not (Response[A1, A2] within 1 hours)
Too early: Event[A3] where not after A4
At night: Event[*] where hour < 6 and earlier[A1] >= 2
Busy: count by resource within 1 days > 5
`;

function* shapeLines(shape) {
  const { cases, lengthOf, activities, more = () => [] } = shape;
  const random = new Random(1);
  yield `${["case,activity,time,resource", ...more(random).map((_, at) => `column${at}`)]}\n`;
  for (let at = 0; at < cases; at++) {
    for (let event = 0; event < lengthOf(at); event++) {
      const activity = at % deviantEvery(shape) === 0 && event === 3 ? "Odd" : `A${random.below(activities)}`;
      yield `${[`c${at}`, activity, new Date(1.7e12 + 6e5 * (at + event)).toISOString(), `r${random.below(50)}`, ...more(random)]}\n`;
    }
  }
}

export async function shapeNamed(scratch, name, changes) {
  const [place, shape] = [placeFor(scratch, name), { ...SHAPES[name], ...changes }];
  writeFileSync(place.known, Array.from({ length: KNOWN }, (_, at) => `c${deviantEvery(shape) * at}`).join("\n"));
  writeFileSync(place.controls, CONTROLS);
  await writeAtomically(place.log, shapeLines(shape));
  return { ...place, id: "c0", rule: "Existence[Odd]" };
}

const PUBLISHED = {
  "Road Traffic Fines": ["Road_Traffic_Fines.xes.gz", "Existence[Appeal to Judge]"],
  Hospital: ["Hospital_log.xes.gz", "Existence[ct abdomen]"],
};

function published(scratch, name, data) {
  const [place, [file, rule]] = [placeFor(scratch, name), PUBLISHED[name]];
  const log = join(data, "logs", file);
  const deviants = output(`${OFFPATH} label "${log}" --deviant-if "${rule}"`).match(/^.*(?=,deviant)/gm);
  writeFileSync(place.known, deviants.filter((_, at) => at % 10 === 0).join("\n"));
  writeFileSync(place.controls, `The rule: ${rule}\n`);
  return { ...place, log, id: deviants[0], rule };
}

/** The samples, the shapes and, with a `data` folder, the published logs. `only` is a part of the names to keep. */
export async function allSubjects(scratch, { sizes, data, only = "" }) {
  const wanted = (names) => Object.keys(names).filter((name) => name.includes(only));
  const subjects = [...samples(scratch, sizes)].filter(({ name }) => name.includes(only));
  for (const name of wanted(SHAPES)) subjects.push(await shapeNamed(scratch, name, SMALLER[name]));
  return [...subjects, ...wanted(data ? PUBLISHED : {}).map((name) => published(scratch, name, data))];
}
