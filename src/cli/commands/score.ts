import type { TableColumn } from "../../core/tables/table.ts";
import type { ReadLogOptions } from "../../ingest/read-log.ts";
import type { ExecutorOptions } from "../../jobs/executor.ts";
import { SCORING, scoreInJobs } from "../../jobs/score.ts";
import { loadModel } from "../../model/model-file.ts";
import type { CaseScore, ScoreOptions } from "../../model/score.ts";
import { openLog } from "../open-log.ts";
import { plannedTable, type TableFlags } from "../table-output.ts";
import { onProgress, sayNotices } from "../terminal.ts";
import { warmUpBeyond } from "../warm-up.ts";

type Flags = ReadLogOptions & ExecutorOptions & TableFlags & Omit<ScoreOptions, "model"> & { model: string };

const BYTES_WORTH_THREADS = 250e6;

const COLUMNS: TableColumn<CaseScore>[] = [
  { name: "case", type: "text", of: (row) => row.case },
  { name: "prefix", type: "whole", of: (row) => row.prefix },
  { name: "score", type: "score", of: (row) => row.score },
  { name: "verdict", type: "text", of: (row) => row.verdict },
];
const ENTROPIES = (["total", "aleatoric", "epistemic"] as const).map(
  (kind): TableColumn<CaseScore> => ({
    name: `${kind}_entropy`,
    type: "decimal",
    of: (row) => row.uncertainty?.[kind],
  }),
);
const OPEN: TableColumn<CaseScore> = { name: "open", type: "flag", of: (row) => !!row.open };

export async function run(paths: string[], flags: Flags): Promise<void> {
  const write = await plannedTable(paths, flags);
  const model = await loadModel(flags.model);
  if (flags.redis === undefined) await warmUpBeyond(BYTES_WORTH_THREADS, paths, SCORING, flags.threads);
  const log = await openLog(paths, { ...flags, like: model.layout });
  const runs = scoreInJobs(log, { ...flags, model, onProgress });
  sayNotices(runs.codedNotices);
  await write({
    name: "Scores",
    columns: [...COLUMNS, ...(flags.uncertainty ? ENTROPIES : []), ...(runs.openCases ? [OPEN] : [])],
    rowCount: flags.everyPrefix ? log.caseStart[log.caseIds.length] : log.caseIds.length,
    batches: runs,
  });
}
