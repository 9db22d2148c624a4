import { csvCell } from "../../core/csv-cell.ts";
import type { ReadLogOptions } from "../../log/read-log.ts";
import { loadModel } from "../../model/model-file.ts";
import { type Scores, score } from "../../model/score.ts";
import { openLog } from "../open-log.ts";
import { jsonArray, onProgress, print, say } from "../terminal.ts";

type Flags = ReadLogOptions & { model: string; everyPrefix?: boolean; json?: boolean };

export async function run(path: string, flags: Flags): Promise<void> {
  const model = await loadModel(flags.model);
  const log = await openLog(path, { ...flags, like: model.layout });
  const scores = score(log, { model, everyPrefix: flags.everyPrefix, onProgress });
  say(...scores.notices);
  await print(flags.json ? jsonArray(scores) : csvLines(scores));
}

function* csvLines(scores: Scores): Generator<string> {
  yield "case,prefix,score,verdict\n";
  for (const row of scores) yield `${csvCell(row.case)},${row.prefix},${row.score.toFixed(6)},${row.verdict}\n`;
}
