import { join } from "node:path";
import * as offpath from "../src/index.ts";
import { millisecondsOf, report } from "./timing.mjs";

/** Objects take far more memory than a log's columns, so no more events than this are held as such. */
const MOST_OBJECTS = 1_000_000;

function drain(items) {
  for (const _ of items);
}

/** Times each call of the library in this process, without the reading that a command includes. */
export async function timeLibrary(scratch, cases) {
  const timed = async (call, work) => {
    let result = null;
    const milliseconds = await millisecondsOf(async () => {
      result = await work();
    });
    report(`${cases} cases: ${call}`, milliseconds / 1000);
    return result;
  };
  const files = await timed("sample", () => offpath.sample({ out: scratch, cases }));
  const log = await timed("readLog", () => offpath.readLog(files.log));
  const labels = files.known;
  await timed("readLabels", () => offpath.readLabels(files.labels));
  await timed("inspect", () => offpath.inspect(log));
  await timed("label", () => offpath.label(log, { deviantIf: "Existence[Change Price]" }));
  const model = await timed("train", () => offpath.train(log, { labels }));
  const path = join(scratch, "model");
  await timed("saveModel and loadModel", () => offpath.saveModel(model, path).then(() => offpath.loadModel(path)));
  await timed("score", () => drain(offpath.score(log, { model })));
  await timed("scoreInJobs", async () => {
    for await (const run of offpath.scoreInJobs(log, { model })) drain(run);
  });
  await timed("suggest with a model", () => offpath.suggest(log, { labels, model }));
  await timed("explain", () => offpath.explain(log, { model, case: labels[0] }));
  await timed("overview", () => offpath.overview(log, { model }));
  await timed("activeLearning, one round", async () => {
    const oracle = (asked) => asked.map((own) => (files.frauds.has(own.case) ? "deviant" : "normal"));
    for await (const _ of offpath.activeLearning(log, { labels, oracle, rounds: 1 }));
  });
  await timed("replay", () => drain(offpath.replay(log)));
  if (log.time.length > MOST_OBJECTS) return;
  const events = [...offpath.replay(log)];
  await timed("logFromEvents", () => offpath.logFromEvents(events));
}
