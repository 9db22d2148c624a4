import { csvCell, scoreCell } from "../../core/csv-cell.ts";
import type { ReadLogOptions } from "../../log/read-log.ts";
import { loadModel } from "../../model/model-file.ts";
import { type Scores, score } from "../../model/score.ts";
import { openLog } from "../open-log.ts";
import { jsonArray, onProgress, print, say } from "../terminal.ts";

type Flags = ReadLogOptions & { model: string; everyPrefix?: boolean; uncertainty?: boolean; json?: boolean };

export async function run(path: string, flags: Flags): Promise<void> {
  const model = await loadModel(flags.model);
  const log = await openLog(path, { ...flags, like: model.layout });
  const scores = score(log, { ...flags, model, onProgress });
  say(...scores.notices);
  await print(flags.json ? jsonArray(scores) : csvLines(scores, flags.uncertainty));
}

function* csvLines(scores: Scores, withUncertainty?: boolean): Generator<string> {
  yield `case,prefix,score,verdict${withUncertainty ? ",total_entropy,aleatoric_entropy,epistemic_entropy" : ""}\n`;
  for (const row of scores) {
    const entropies = row.uncertainty
      ? Object.values(row.uncertainty)
          .map((entropy) => `,${entropy.toFixed(6)}`)
          .join("")
      : "";
    yield `${csvCell(row.case)},${row.prefix},${scoreCell(row.score)},${row.verdict}${entropies}\n`;
  }
}
