import { cpSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { review } from "../../src/index.ts";
import { freshFolder, lastingFile, scratch } from "./files.ts";
import { csvOf, plantedCases } from "./logs.ts";
import { client, until } from "./servers.ts";

export const planted = plantedCases({ cases: 400, share: 0.15 });
export const plantedFile = lastingFile(csvOf(planted.events), "planted.csv");
export const known = planted.deviants.slice(0, 10);
export const truthOf = (id) => (planted.deviants.includes(id) ? "deviant" : "normal");

let stores = 0;
export const freshStore = () => join(scratch, `store-${++stores}`);

/** A review of the planted log in this process, closed with the test. */
export async function reviewing(options = {}, path = plantedFile) {
  const server = await review(path, { port: 0, store: freshStore(), labels: known, reviewer: "ann", ...options });
  let closed: Promise<void>;
  const close = () => (closed ??= server.close());
  onTestFinished(close);
  const api = client(server.url);
  const settled = () => until(async () => api("/api/state").then((state) => !state.training && state));
  const next = async (who = {}) => (await api("/api/next", who)).dossier?.view.case;
  const decide = (id, action, more = {}) => api("/api/decisions", { case: id, action, ...more });
  const upload = (name, text) => api(`/api/uploads?name=${name}`, text);
  const idsOf = async (query) => (await api(`/api/cases?limit=1000&${query}`)).rows.map((row) => row.case);
  return { ...server, close, api, settled, next, decide, upload, idsOf };
}

let trainedStore: Promise<string>;

/** As `reviewing()` is once its first model is there. Each worker trains that model once, and tests get copies. */
export async function reviewingTrained() {
  trainedStore ??= reviewing({ store: join(freshFolder(), "store") }).then(async ({ settled, close, store }) => {
    await settled();
    await close();
    return store;
  });
  const store = freshStore();
  cpSync(await trainedStore, store, { recursive: true });
  return reviewing({ store });
}
