import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { readLabels } from "../src/labels/label-file.ts";
import { FILTERS, SORTS } from "../src/review/schemas.ts";
import { served, untilTrained } from "./servers.mjs";
import { measured, median, millisecondsOf, report, reportSpread } from "./timing.mjs";

/** Times the review server over HTTP, with a reviewer who answers ten times a second, so that it trains throughout. */
export async function timeReview(name, log, known, truthFile) {
  const store = mkdtempSync(join(tmpdir(), "offpath-bench-"));
  const truth = new Map((await readLabels(truthFile)).map((own) => [own.case, own.label]));
  const started = performance.now();
  const { api, stop } = await served("review", log, "--labels", known, "--store", store, "--no-open");
  // A request gives up after five minutes, which the first training of a large log may take.
  await untilTrained(api);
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
  await timeResuming(log, store);
  rmSync(store, { recursive: true });
}

/** Times the resuming of a review beside `inspect`, and then the export of its scores. */
export async function timeResuming(log, store) {
  const inspect = measured(["inspect", log]).seconds;
  const reportShare = (work, seconds) => report(work, seconds, "inspect", inspect);
  for (const named of [[], [log]]) {
    const started = performance.now();
    const { url, api, stop } = await served("review", ...named, "--store", store, "--no-open");
    await api("api/next", {});
    reportShare(
      `  resuming${named.length ? " with the log named" : ""}, to the first case`,
      (performance.now() - started) / 1000,
    );
    if (named.length) {
      await timeExport(url, api, reportShare);
      report("  the findings, for the first time", (await millisecondsOf(() => api("api/findings"))) / 1000);
    }
    await stop();
  }
}

async function timeExport(url, api, reportShare) {
  const [started, others] = [performance.now(), []];
  let [firstByte, ended] = [];
  const download = async () => {
    for await (const _ of (await fetch(`${url}api/export/scores.csv`)).body) firstByte ??= performance.now();
    ended = performance.now();
  };
  const keepAsking = async () => {
    while (!ended) others.push(await millisecondsOf(() => api("api/next", {})).finally(() => setTimeout(50)));
  };
  await Promise.all([download(), keepAsking()]);
  report("  exporting the scores, to the first byte", (firstByte - started) / 1000);
  reportShare("  exporting the scores, in all", (ended - started) / 1000);
  reportSpread("  the next case, during that export", others);
}
