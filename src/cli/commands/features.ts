import type { TableColumn } from "../../core/tables/table.ts";
import { checkFeaturesOptions, type FeaturesOptions, features } from "../../feature-table/features.ts";
import type { FeatureRow } from "../../feature-table/value-rows.ts";
import type { ReadLogOptions } from "../../ingest/read-log.ts";
import { loadModel } from "../../model/model-file.ts";
import { openLog } from "../open-log.ts";
import { plannedTable } from "../table-output.ts";
import { onProgress, say, sayNotices } from "../terminal.ts";

type Flags = ReadLogOptions & Omit<FeaturesOptions, "model"> & { model?: string; out?: string };

const COLUMNS: TableColumn<FeatureRow>[] = [
  { name: "case", type: "text", of: (row) => row.case },
  { name: "prefix", type: "whole", of: (row) => row.prefix },
];
const SUMS: TableColumn<FeatureRow>[] = [
  { name: "score", type: "score", of: (row) => row.score },
  { name: "base", type: "decimal", of: (row) => row.base },
];

export async function run(paths: string[], flags: Flags): Promise<void> {
  const write = await plannedTable(paths, flags);
  const model = flags.model === undefined ? undefined : await loadModel(flags.model);
  const options = { ...flags, model, onProgress };
  checkFeaturesOptions(options);
  const table = features(await openLog(paths, { ...flags, like: model?.layout }), options);
  sayNotices(table.codedNotices);
  if (flags.contributions)
    say("Contributions are log-odds: base and the columns after it add up to ln(score / (1 - score)).");
  await write({
    name: flags.contributions ? "Contributions" : "Features",
    columns: flags.contributions ? [...COLUMNS, ...SUMS] : COLUMNS,
    floats: { names: table.columns.map(({ name }) => name), of: (row) => row.values },
    rowCount: table.rowCount,
    batches: [table],
  });
}
