import { join } from "node:path";
import * as offpath from "../src/index.ts";
import { timerFor } from "./timing.mjs";

/** Objects take far more memory than a log's columns, so no more values than this are held in them. */
const MOST_VALUES = 20_000_000;

function drain(items) {
  for (const _ of items);
}

/** Times each call of the library in this process, without the reading that a command includes. */
export async function timeLibrary(scratch, subject) {
  const column = {};
  const timed = timerFor(column);
  const log = await timed("readLog", () => offpath.readLog(subject.log));
  const labels = await timed("readLabels", () => offpath.readLabels(subject.known));
  await timed("inspect", () => offpath.inspect(log));
  await timed("label", () => offpath.label(log, { deviantIf: subject.rule }));
  await timed("findings", () => offpath.findings(log));
  const model = await timed("train", () => offpath.train(log, { labels }));
  const path = join(scratch, "model");
  await timed("saveModel and loadModel", () => offpath.saveModel(model, path).then(() => offpath.loadModel(path)));
  await timed("score", () => drain(offpath.score(log, { model })));
  await timed("scoreInJobs", async () => {
    for await (const run of offpath.scoreInJobs(log, { model })) drain(run);
  });
  await timed("suggest with a model", () => offpath.suggest(log, { labels, model }));
  await timed("explain", () => offpath.explain(log, { model, case: subject.id }));
  await timed("overview", () => offpath.overview(log, { model }));
  await timed("activeLearning, one round", async () => {
    const oracle = (asked) => asked.map((_, at) => (at % 2 ? "deviant" : "normal"));
    for await (const _ of offpath.activeLearning(log, { labels, oracle, rounds: 1 }));
  });
  await timed("replay", () => drain(offpath.replay(log)));
  if (log.time.length * log.attributes.length > MOST_VALUES) return column;
  const events = [...offpath.replay(log)];
  await timed("logFromEvents", () => offpath.logFromEvents(events));
  return column;
}
