import type { Finding } from "../../findings/finding.ts";
import { type FindingsOptions, findings } from "../../findings/findings.ts";
import { remarksOn, sizeInWords, testedInWords } from "../../findings/words.ts";
import { logInputs } from "../../ingest/read-log.ts";
import type { Input } from "../../review/findings/read-store.ts";
import { checkedControls } from "../../rules/controls/controls.ts";
import { plannedReport } from "../findings-report.ts";
import { openLog } from "../open-log.ts";
import { otherInputs } from "../outputs.ts";
import { inert, onProgress, printJson, printLines, sayNotices, wrapped } from "../terminal.ts";
import { labelsIn, type TrainingFlags, warmUpToCount } from "../training-flags.ts";

const SHOWN_CASES = 5;

export async function run(paths: string[], flags: TrainingFlags<FindingsOptions> & { store?: string }): Promise<void> {
  const inputs = logInputs(paths, flags, otherInputs(flags));
  const files = inputs.files.map(({ path }) => path);
  const writeReport = await plannedReport(inputs, flags);
  const completed = await storeReader(flags.store, files);
  const controls = await checkedControls(flags.controls);
  const given = { ...flags, labels: await labelsIn(flags, paths), controls, onProgress };
  await warmUpToCount(files, flags.threads);
  const log = await openLog(paths, flags);
  const result = await findings(...(await completed(log, given)));
  sayNotices(result.codedNotices);
  await writeReport?.(log, result);
  if (flags.json) return printJson(result);
  const closing = result.findings.some(({ cases }) => cases.length)
    ? "An exception is not yet a fault. To go through the cases, use review."
    : "Nothing stands out.";
  await printLines([...result.findings.flatMap(linesOf), wrapped(`${testedInWords(result)} ${closing}`)]);
}

/** Returns what adds a review's knowledge to the arguments of `findings`. A folder without a review is refused at once. */
async function storeReader(store: string | undefined, files: string[]): Promise<(...input: Input) => Promise<Input>> {
  if (store === undefined) return async (...input) => input;
  const { checkStore, withStore } = await import("../../review/findings/read-store.ts");
  checkStore(store);
  return (log, given) => withStore(store, files, log, given);
}

function linesOf(finding: Finding, place: number): string[] {
  const { id, title, source, habit, cases, typicalCase } = finding;
  const more = cases.length > SHOWN_CASES ? ` and ${cases.length - SHOWN_CASES} more` : "";
  const compare = typicalCase === undefined ? "" : ` Compare with ${typicalCase}.`;
  const details = [
    `${sizeInWords(finding)}${cases.length ? `. ${habit}` : finding.problem ? "" : "."}`,
    ...remarksOn(finding),
    ...(cases.length ? [`${cases.slice(0, SHOWN_CASES).join(", ")}${more}.${compare}`] : []),
  ];
  const heading = `${String(place + 1).padStart(2)}. ${title} (${source === "control" ? "control " : ""}${id})`;
  return [heading, ...details.map((line) => `    ${line}`), ""].map(inert);
}
