// node bench/library.mjs SUBJECT: times each call of the built library on a subject, given as JSON, and prints JSON.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as offpath from "../dist/js/index.js";
import { timerFor, usageOf } from "./timing.mjs";

/** Objects take far more memory than a log's columns, so no more values than this are held in them. */
const MOST_VALUES = 1_000_000;

function drain(items) {
  for (const _ of items);
}

const subject = JSON.parse(process.argv[2]);
const column = {};
const timed = timerFor(column, () => usageOf(process.pid));
const log = await timed("readLog", () => offpath.readLog(subject.log));
const labels = await offpath.readLabels(subject.known);
await timed("inspect", () => offpath.inspect(log));
await timed("label", () => offpath.label(log, { deviantIf: subject.rule }));
const controls = readFileSync(subject.controls, "utf8");
await timed("findings, with controls", () => offpath.findings(log, { controls }));
const model = await timed("train", () => offpath.train(log, { labels }));
const path = join(subject.folder, "library.model");
await timed("saveModel and loadModel", () => offpath.saveModel(model, path).then(() => offpath.loadModel(path)));
await timed("score", () => drain(offpath.score(log, { model })));
await timed("features, with no model", () => drain(offpath.features(log)));
await timed("suggest, with a model", () => offpath.suggest(log, { labels, model }));
await timed("explain", () => offpath.explain(log, { model, case: subject.id }));
await timed("overview", () => offpath.overview(log, { model }));
await timed("evaluate, linear, one seed", () => offpath.evaluate(log, { labels, seeds: 1, learners: ["linear"] }));

const [events, most] = [[], Math.min(20_000, MOST_VALUES / log.attributes.length)];
for (const event of offpath.replay(log)) if (events.push(event) >= most) break;
await timed("logFromEvents, the first events", () => offpath.logFromEvents(events));
const monitor = new offpath.Monitor({ model: await offpath.loadModel(subject.early), controls });
await timed("Monitor with controls, the first events", () => monitor.pushAll(events));
console.log(JSON.stringify(column));
