import { counted, thousands } from "../../core/words.ts";
import { type LabelOptions, label } from "../../labels/label-by-rule.ts";
import { labelLines } from "../../labels/label-file.ts";
import type { Label } from "../../labels/labels.ts";
import type { ReadLogOptions } from "../../log/read-log.ts";
import { openLog } from "../open-log.ts";
import { jsonArray, print, say } from "../terminal.ts";

export async function run(path: string, flags: ReadLogOptions & LabelOptions & { json?: boolean }): Promise<void> {
  const labels = label(await openLog(path, flags), flags);
  await print(flags.json ? jsonArray(labels) : labelLines(labels));
  const count = (wanted: Label): string =>
    `${thousands(labels.filter((entry) => entry.label === wanted).length)} ${wanted}`;
  const rest = flags.closedBy
    ? `, ${count("unlabelled")} (unfinished and undecided).`
    : ". Every case was taken as finished; if some still run, name the closing activities with --closed-by.";
  say(`${counted(labels.length, "case")}: ${count("deviant")}, ${count("normal")}${rest}`);
}
