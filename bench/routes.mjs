import { openAsBlob, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readLog, replay } from "../src/index.ts";
import { served, untilTrained } from "./servers.mjs";
import { earlyModel } from "./subjects.mjs";
import { timerFor, usageOf } from "./timing.mjs";

/** A monitor is sent no more events than this, and no more values. */
const MOST_SENT = { events: 20_000, values: 1_000_000 };
const AT_ONCE = 1000;

/** Gives `work` a server that keeps its store in the subject's folder. */
export async function withServer(command, subject, work) {
  const options =
    command === "review" ? ["--no-open", "--controls", subject.controls] : ["--model", earlyModel(subject)];
  const server = await served(command, ...options, "--store", join(subject.folder, command));
  await work(server).finally(server.stop);
}

/** Times each route of both servers once, on its first use. It leaves their stores filled. */
export async function timeRoutes(subject) {
  const column = {};
  for (const [command, time] of Object.entries({ review: timeReviewRoutes, monitor: timeMonitorRoutes })) {
    rmSync(join(subject.folder, command), { recursive: true, force: true });
    await withServer(command, subject, ({ api, pid }) => {
      const timer = timerFor(column, () => usageOf(pid));
      const timed = (name, work) => timer(`${command}: ${name}`, work);
      const route = (path, ...rest) => timed(path.split("?")[0], () => api(`api/${path}`, ...rest));
      return time(subject, { api, timed, route });
    });
  }
  return column;
}

async function timeReviewRoutes({ log, known, id }, { api, timed, route }) {
  const upload = await route("uploads?name=log", await openAsBlob(log));
  const labels = await api("api/uploads?name=known", await openAsBlob(known));
  for (const path of ["choices", "preview", "log"]) await route(path, upload);
  await route("labels/pasted", { text: readFileSync(known, "utf8") });
  await route("labels", labels);
  await timed("until the model is trained", () => untilTrained(api));
  const { dossier } = await route("next", {});
  const { findings } = await route("findings");
  for (const path of ["finding", "finding/next"]) await route(`${path}?id=${findings[0].id}`);
  for (const path of [`case?case=${id}`, "cases?search=zzz", "insights"]) await route(path);
  const exports = ["scores.csv", "model.json", `report.html?case=${id}`, "findings.html", "findings.xlsx"];
  for (const path of exports) await route(`export/${path}`);
  await route("decisions", { case: dossier.view.case, action: "note", note: "Seen." });
}

async function timeMonitorRoutes({ log, early }, { api, timed, route }) {
  const whole = await readLog(log);
  const most = Math.min(MOST_SENT.events, MOST_SENT.values / whole.attributes.length);
  const lines = [];
  for (const event of replay(whole)) if (lines.push(JSON.stringify(event)) >= most) break;
  await timed("events, the first ones", async () => {
    while (lines.length) await api("api/events", lines.splice(0, AT_ONCE).join("\n"));
  });
  const { cases } = await route("risks");
  for (const path of ["alarms", "precision", `case?case=${cases[0].case}`]) await route(path);
  await route("model", readFileSync(early, "utf8"), "PUT");
}
