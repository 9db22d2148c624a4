import { csvCell, scoreCell } from "../../core/files/csv-cell.ts";
import type { ReadLogOptions } from "../../ingest/read-log.ts";
import type { ExecutorOptions } from "../../jobs/executor.ts";
import { SCORING, scoreInJobs } from "../../jobs/score.ts";
import type { ChangeOptions } from "../../model/changes/corrections.ts";
import { loadModel } from "../../model/model-file.ts";
import type { CaseScore } from "../../model/score.ts";
import { openLog } from "../open-log.ts";
import { onProgress, print, sayNotices } from "../terminal.ts";
import { warmUpBeyond } from "../warm-up.ts";

type Flags = ReadLogOptions &
  ExecutorOptions &
  ChangeOptions & { model: string; everyPrefix?: boolean; uncertainty?: boolean; closedBy?: string[]; json?: boolean };

const BYTES_WORTH_THREADS = 60e6;

export async function run(paths: string[], flags: Flags): Promise<void> {
  const model = await loadModel(flags.model);
  if (flags.redis === undefined) await warmUpBeyond(BYTES_WORTH_THREADS, paths, SCORING, flags.threads);
  const log = await openLog(paths, { ...flags, like: model.layout });
  const runs = scoreInJobs(log, { ...flags, model, onProgress });
  sayNotices(runs.codedNotices);
  // The start waits for the first scores, so that a failure to get any prints nothing.
  const entropies = flags.uncertainty ? ",total_entropy,aleatoric_entropy,epistemic_entropy" : "";
  let start = flags.json ? "[" : `case,prefix,score,verdict${entropies}${runs.openCases ? ",open" : ""}\n`;
  let rows = 0;
  function* lines(scores: Iterable<CaseScore>): Generator<string> {
    yield start;
    start = "";
    for (const row of scores)
      yield flags.json ? `${rows++ ? "," : ""}\n${JSON.stringify(row)}` : csvLine(row, runs.openCases > 0);
  }
  for await (const scores of runs) await print(lines(scores));
  await print([start, flags.json ? "\n]\n" : ""]);
}

function csvLine({ case: id, prefix, score, verdict, open, uncertainty }: CaseScore, marksOpen: boolean): string {
  const entropies = uncertainty
    ? Object.values(uncertainty)
        .map((entropy) => `,${entropy.toFixed(6)}`)
        .join("")
    : "";
  return `${csvCell(id)},${prefix},${scoreCell(score)},${verdict}${entropies}${marksOpen ? `,${open ? "yes" : ""}` : ""}\n`;
}
