import { type Suggestion, type SuggestOptions, suggest } from "../../active/suggest.ts";
import type { TableColumn } from "../../core/tables/table.ts";
import { loadModel } from "../../model/model-file.ts";
import { openLog } from "../open-log.ts";
import { plannedTable, type TableFlags } from "../table-output.ts";
import { onProgress, sayNotices } from "../terminal.ts";
import { labelsIn, type TrainingFlags, warmUpFor } from "../training-flags.ts";

type Flags = TrainingFlags<SuggestOptions> & TableFlags & { model?: string };

const COLUMNS: TableColumn<Suggestion>[] = [
  { name: "case", type: "text", of: (row) => row.case },
  { name: "score", type: "score", of: (row) => row.score },
  { name: "uncertainty", type: "decimal", of: (row) => row.uncertainty },
  { name: "why", type: "text", of: (row) => row.why },
];

export async function run(paths: string[], flags: Flags): Promise<void> {
  const write = await plannedTable(paths, flags);
  const labels = await labelsIn(flags, paths);
  const model = flags.model === undefined ? undefined : await loadModel(flags.model);
  if (!model) await warmUpFor(paths, flags);
  const log = await openLog(paths, { ...flags, like: model?.layout });
  const { cases, codedNotices } = await suggest(log, { ...flags, labels, model, onProgress });
  sayNotices(codedNotices);
  await write({ name: "Suggestions", columns: COLUMNS, rowCount: cases.length, batches: [cases] });
}
