import { Monitor, replay, saveModel, train } from "../../src/index.ts";
import { lastingFile } from "./files.ts";
import { plantedLog } from "./logs.ts";

const past = await plantedLog({ cases: 400, share: 0.2 });
export const model = await train(past.log, { labels: past.labels, prefixes: 6 });
export const otherModel = await train(past.log, { labels: past.labels, prefixes: 6, learner: "linear" });
export const [modelFile, otherModelFile] = [lastingFile("", "early.model"), lastingFile("", "other.model")];
await Promise.all([saveModel(model, modelFile), saveModel(otherModel, otherModelFile)]);

/** New cases, with their events in time order and each with an id. */
export async function streamOf(options) {
  const planted = await plantedLog({ seed: 2, share: 0.2, ...options });
  return { ...planted, lines: [...replay(planted.log)].map((event) => JSON.stringify(event)) };
}

export const hour = (count) => new Date(Date.UTC(2024, 0, 1, count)).toISOString();

/** "1 A 0" is activity A of case 1 at hour 0, and a fourth word is its id. X is the step that deviants have. */
export function eventOf(text) {
  const [id, activity, at, eventId] = text.split(" ");
  return { case: id, activity: activity === "X" ? "Skip Check" : activity, time: hour(Number(at)), id: eventId };
}

export function resultsOf(texts, options = {}) {
  const monitor = new Monitor({ model, ...options });
  return texts.map((text) => monitor.push(eventOf(text)));
}
