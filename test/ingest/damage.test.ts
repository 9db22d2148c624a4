import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { explain, InputError, inspect, label, loadModel, readLabels, readLog, score, train } from "../../src/index.ts";
import { modelText } from "../../src/model/model-file.ts";
import { file } from "../support/files.ts";
import { csvOf, plantedLog } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";
import { parquetOf, workbookOf } from "../support/typed-tables.ts";

const { log, events, labels, deviants } = await plantedLog({ cases: 24, share: 0.4 });
const model = await train(log, { labels, prefixes: 5 });
const RUNS = Number(process.env.OFFPATH_DAMAGE_RUNS ?? (THOROUGH ? 150 : 40));

const PIECES = [
  ...`" , ; \t \n \r \0 < > / & [ ] { } ( ) - . : = \\ ' T Z 0 9 é \ufeff \ud800`.split(" "),
  ...["1e999", "NaN", "-1", "99999999999999999999", "__proto__", "constructor", " ", "null", "<event>", "</trace>"],
];
const edit = fc.record({
  at: fc.noBias(fc.nat(1e6)),
  drop: fc.constantFrom(0, 0, 1, 1, 2, 5, 40, 1e9),
  put: fc.oneof(
    fc.constantFrom("", ...PIECES).map((piece) => Buffer.from(piece)),
    fc.uint8Array({ maxLength: 2 }),
  ),
});

/** The bytes with a few stretches cut out, put in or overwritten. */
function damaged(content) {
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((bytes, { at, drop, put }) => {
      const place = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, place), put, bytes.subarray(place + drop)]);
    }, Buffer.from(content)),
  );
}

/** Each input gives a result or an InputError that speaks in words, and the run must see some of both. */
async function holdsFor(inputs, use, numRuns = RUNS) {
  const endings = new Set();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await use(input);
      endings.add("result");
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      expect(error.message).not.toMatch(/\[object|\n\s+at /);
      endings.add("refusal");
    }
  });
  await fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  expect(endings).toContain("refusal");
  return endings;
}

function expectProbabilities(readBack, trained) {
  for (const row of score(readBack, { model: trained, everyPrefix: true })) {
    if (!(row.score >= 0 && row.score <= 1)) throw new Error(`The score of ${row.case} is ${row.score}.`);
  }
}

const attribute = ([key, value]) =>
  value instanceof Date
    ? `<date key="time:timestamp" value="${value.toISOString()}"/>`
    : `<${typeof value === "number" ? "float" : "string"} key="${key === "activity" ? "concept:name" : key}" value="${value}"/>`;
const traceOf = (id) => {
  const caseEvents = events.filter((event) => event.case === id);
  const inside = caseEvents.map(
    ({ case: _, ...event }) => `<event>${Object.entries(event).map(attribute).join("")}</event>`,
  );
  return `<trace><string key="concept:name" value="${id}"/>${inside.join("\n")}</trace>`;
};
const table = [Object.keys(events[0]), ...events.map(Object.values)];

test.each([
  ["CSV", csvOf(events).replaceAll('"', ""), RUNS],
  ["quoted CSV", csvOf(events), RUNS],
  ["XES", `<?xml version="1.0"?><log>${log.caseIds.map(traceOf).join("\n")}</log>`, RUNS],
  ["gzipped", gzipSync(csvOf(events)), RUNS],
  ["Parquet", parquetOf(table), RUNS / 10],
  ["Excel", workbookOf({ table }), RUNS / 10],
])("a damaged %s log is read, trained on and scored, or refused", async (_, content, runs) => {
  const use = async (bytes) => {
    const readBack = await readLog(file(bytes, "damaged"));
    JSON.stringify(inspect(readBack));
    expectProbabilities(readBack, await train(readBack, { labels: deviants, learner: "linear", prefixes: 3 }));
  };
  await use(await content);
  await holdsFor(damaged(await content), use, runs);
});

test.each([
  ["table", `case,label,decided_event\n${labels.map((entry) => `${entry.case},${entry.label},4\n`).join("")}`],
  ["list", deviants.join("\n")],
])("a damaged %s of labels is trained on, or refused", async (_, content) => {
  const use = async (bytes) =>
    expectProbabilities(log, await train(log, { labels: await readLabels(file(bytes, "damaged")), prefixes: 3 }));
  expect(await holdsFor(damaged(content), use)).toContain("result");
});

test.each([
  'Response[{A, B}, "Skip Check"] within 3 days or not (Existence[C, 2] and Chain Precedence[D, E])',
  "cost >= 120.5 and region in {north, east} or duration > 2 hours and length != 5",
])("the damaged rule %s labels every case, or is refused", async (rule) => {
  const use = (bytes) => expect(label(log, { deviantIf: String(bytes) })).toHaveLength(24);
  expect(await holdsFor(damaged(rule), use, 10 * RUNS)).toContain("result");
});

function placesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value)
    .slice(0, Array.isArray(value) ? 2 : undefined)
    .flatMap((key) => [[key], ...placesIn(value[key]).map((path) => [key, ...path])]);
}

test.each(["auto", "soup", "lstm"])(
  "a file of %s with a wrong part and a right checksum scores and explains, or is refused",
  async (learner) => {
    const text = modelText(learner === "auto" ? model : await train(log, { labels, learner, prefixes: 5, epochs: 5 }));
    const wrong = [undefined, null, -1, 0, 0.5, 1e9, 1e308, "", "x", "////////////////", "AACAfw==", [], [0], {}, true];
    const change = fc.noBias(fc.tuple(fc.constantFrom(...placesIn(JSON.parse(text).model)), fc.constantFrom(...wrong)));
    const use = async ([path, value]) => {
      const stored = JSON.parse(text);
      path.slice(0, -1).reduce((part, key) => part[key], stored.model)[path.at(-1)] = value;
      stored.sha256 = createHash("sha256").update(JSON.stringify(stored.model)).digest("hex");
      const loaded = await loadModel(file(JSON.stringify(stored), "damaged"));
      expectProbabilities(log, loaded);
      explain(log, { model: loaded, case: deviants[0], samples: learner === "auto" ? undefined : 100 });
    };
    expect(await holdsFor(change, use)).toContain("result");
  },
);
