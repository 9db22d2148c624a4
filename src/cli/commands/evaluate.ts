import { writeAtomically } from "../../core/files/write-file.ts";
import { type EvaluateOptions, evaluate } from "../../evaluate/evaluate.ts";
import { alarmTable, kindTable, resultTable } from "../../evaluate/report/tables.ts";
import { openLog } from "../open-log.ts";
import { checkDestination, inputsOf, whileWriting } from "../outputs.ts";
import { onProgress, printJson, printLines, say, sayNotices, table, wrapped } from "../terminal.ts";
import { labelsIn, type TrainingFlags } from "../training-flags.ts";

export async function run(paths: string[], flags: TrainingFlags<EvaluateOptions> & { out?: string }): Promise<void> {
  const labels = await labelsIn(flags, paths);
  if (flags.out !== undefined) await checkDestination(flags.out, inputsOf(paths, flags));
  const evaluation = await evaluate(await openLog(paths, flags), { ...flags, labels, onProgress });
  sayNotices(evaluation.codedNotices);
  const { out } = flags;
  if (out !== undefined) {
    const { htmlReport } = await import("../../evaluate/report/html-report.ts");
    await whileWriting(() => writeAtomically(out, [htmlReport(evaluation)]));
    say(`Wrote ${out}.`);
  }
  if (flags.json) return printJson(evaluation);
  const { question, method, advice } = evaluation;
  const paragraphs = [
    wrapped(question),
    ...[resultTable(evaluation), kindTable(evaluation), alarmTable(evaluation)].map(
      (rows) => rows.length > 0 && table(rows).join("\n"),
    ),
    wrapped(method.join(" ")),
    advice && wrapped(advice),
  ];
  await printLines([paragraphs.filter(Boolean).join("\n\n")]);
}
