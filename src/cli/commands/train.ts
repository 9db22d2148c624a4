import { train } from "../../jobs/train.ts";
import { saveModel } from "../../model/model-file.ts";
import { checkOptions } from "../../training/check-options.ts";
import { describeModel } from "../../training/describe.ts";
import { openLog } from "../open-log.ts";
import { checkDestination, inputsOf, whileWriting } from "../outputs.ts";
import { onProgress, printJson, printLines, sayNotices, wrapped } from "../terminal.ts";
import { FLAG_TERMS } from "../terms.ts";
import { labelsIn, type TrainingFlags, warmUpFor } from "../training-flags.ts";

export async function run(paths: string[], flags: TrainingFlags & { out: string }): Promise<void> {
  const options = { ...flags, labels: await labelsIn(flags, paths), onProgress };
  checkOptions(options);
  await checkDestination(flags.out, inputsOf(paths, flags));
  await warmUpFor(paths, flags);
  const model = await train(await openLog(paths, flags), options);
  await whileWriting(() => saveModel(model, flags.out));
  sayNotices(model.report.codedNotices ?? []);
  const alarms = model.alarms && {
    level: model.alarms.level,
    caught: model.alarms.caught,
    normalsAlarmed: model.alarms.normalsAlarmed,
  };
  if (flags.json) return printJson({ model: flags.out, threshold: model.threshold, alarms, ...model.report });
  const paragraphs = [...describeModel(model, FLAG_TERMS), `Wrote ${flags.out}.`];
  await printLines([paragraphs.map((paragraph) => wrapped(paragraph)).join("\n\n")]);
}
