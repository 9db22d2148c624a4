import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { readLabels } from "../src/labels/label-file.ts";
import { FILTERS, SORTS } from "../src/review/schemas.ts";
import { served, untilTrained } from "./servers.mjs";
import { median, millisecondsOf, report, reportSpread } from "./timing.mjs";

/** Times the review server over HTTP, with a reviewer who answers ten times a second, so that it trains throughout. */
export async function timeReview(name, log, known, truthFile) {
  const store = mkdtempSync(join(tmpdir(), "offpath-bench-"));
  const truth = new Map((await readLabels(truthFile)).map((own) => [own.case, own.label]));
  const started = performance.now();
  const { api, stop } = await served("review", log, "--labels", known, "--store", store, "--no-open");
  let { dossier } = await api("api/next", {});
  report(`review, ${name}: from launch to the first case`, (performance.now() - started) / 1000);
  const answer = async () => {
    await api("api/decisions", { case: dossier.view.case, action: truth.get(dossier.view.case) });
    ({ dossier } = await api("api/next", {}));
  };
  const [answers, tables, models] = [[], [], []];
  for (let turn = 0; turn < 200; turn++) answers.push(await millisecondsOf(answer).finally(() => setTimeout(100)));
  reportSpread("  an answer saved and the next case, during training", answers);
  const queries = [
    ...FILTERS.map((filter) => `filter=${filter}`),
    ...SORTS.map((sort) => `sort=${sort}`),
    ...["0", "0012", "change", "accounts-03", "zzz"].map((text) => `search=${text}&filter=unlabelled`),
  ];
  await answer();
  for (const query of queries) tables.push(await millisecondsOf(() => api(`api/cases?${query}`)));
  reportSpread("  each filter, sort and search, for the first time", tables);
  await untilTrained(api);
  for (let turn = 0; turn < 3; turn++) models.push(await millisecondsOf(() => answer().then(() => untilTrained(api))));
  report("  from an answer to the new model in use", median(models) / 1000);
  await stop();
  rmSync(store, { recursive: true });
}
