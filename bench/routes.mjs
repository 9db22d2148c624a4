import { openAsBlob, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readLog, replay } from "../src/index.ts";
import { served, untilTrained } from "./servers.mjs";
import { measured, timerFor } from "./timing.mjs";

/** A monitor is sent no more events than this, and no more values. */
const MOST_SENT = { events: 1_000_000, values: 10_000_000 };
const AT_ONCE = 1000;

/** Times each route of both servers once, on its first use. */
export async function timeRoutes(scratch, subject) {
  const column = {};
  const store = join(scratch, "routes");
  for (const timeServer of [timeReviewRoutes, timeMonitorRoutes]) {
    await timeServer(scratch, store, subject, timerFor(column));
    rmSync(store, { recursive: true });
  }
  return column;
}

async function timeReviewRoutes(_, store, { log, known, id }, timed) {
  const { api, stop } = await served("review", "--store", store, "--no-open");
  const route = (path, body) => timed(`review ${path.split("?")[0]}`, () => api(`api/${path}`, body));
  const upload = await route("uploads?name=log", await openAsBlob(log));
  for (const path of ["choices", "preview", "log"]) await route(path, upload);
  await route("labels/pasted", { text: readFileSync(known, "utf8") });
  await route("labels", await api("api/uploads?name=known", await openAsBlob(known)));
  await untilTrained(api);
  const { dossier } = await route("next", {});
  const exports = ["labels.csv", "scores.csv", "history.csv", "model.json", `report.html?case=${id}`];
  for (const path of ["state", `case?case=${id}`, "cases?search=zzz", "insights"]) await route(path);
  for (const path of exports) await route(`export/${path}`);
  await route("decisions", { case: dossier.view.case, action: "deviant" });
  await route("undo", {});
  await route("referrals", { view: dossier.view });
  await stop();
}

async function timeMonitorRoutes(scratch, store, { log, known, id }, timed) {
  const model = join(scratch, "early.model");
  measured(["train", log, "--labels", known, "--prefixes", 20, "--out", model]);
  const whole = await readLog(log);
  const most = Math.min(MOST_SENT.events, MOST_SENT.values / whole.attributes.length);
  const lines = [];
  for (const event of replay(whole)) if (lines.push(JSON.stringify(event)) >= most) break;
  const { api, stop } = await served("monitor", "--model", model, "--store", store);
  const route = (path, ...rest) => timed(`monitor ${path.split("?")[0]}`, () => api(path, ...rest));
  const lastBatch = lines.splice(-AT_ONCE);
  while (lines.length) await api("api/events", lines.splice(0, AT_ONCE).join("\n"));
  await route("api/events", lastBatch.join("\n"));
  const { cases } = await route("api/risks");
  for (const path of ["api/alarms", "metrics", "health"]) await route(path);
  // The events that were sent may all lie before that case.
  await route(`api/case?case=${id}`).catch(() => route(`api/case?case=${cases[0].case}`));
  await route("api/model", readFileSync(model, "utf8"), "PUT");
  await stop();
}
