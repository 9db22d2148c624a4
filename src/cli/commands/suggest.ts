import { type SuggestOptions, suggest } from "../../active/suggest.ts";
import { csvCell, scoreCell } from "../../core/files/csv-cell.ts";
import { loadModel } from "../../model/model-file.ts";
import { openLog } from "../open-log.ts";
import { jsonArray, onProgress, print, printLines, sayNotices } from "../terminal.ts";
import { labelsIn, type TrainingFlags, warmUpFor } from "../training-flags.ts";

export async function run(paths: string[], flags: TrainingFlags<SuggestOptions> & { model?: string }): Promise<void> {
  const labels = await labelsIn(flags, paths);
  const model = flags.model === undefined ? undefined : await loadModel(flags.model);
  if (!model) await warmUpFor(paths, flags);
  const log = await openLog(paths, { ...flags, like: model?.layout });
  const { cases, codedNotices } = await suggest(log, { ...flags, labels, model, onProgress });
  sayNotices(codedNotices);
  if (flags.json) return print(jsonArray(cases));
  const cell = (value?: number): string => (value === undefined ? "" : scoreCell(value));
  await printLines([
    "case,score,uncertainty,why",
    ...cases.map((pick) =>
      [csvCell(pick.case), cell(pick.score), pick.uncertainty?.toFixed(6) ?? "", csvCell(pick.why)].join(","),
    ),
  ]);
}
