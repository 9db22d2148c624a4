import { counted } from "../../core/words.ts";
import { type SampleOptions, sample } from "../../sample/sample.ts";
import { whileWriting } from "../outputs.ts";
import { onProgress, printLines, table } from "../terminal.ts";

export async function run(flags: SampleOptions): Promise<void> {
  const { log, labels, knownFrauds, cases, events, frauds, known } = await whileWriting(() =>
    sample({ ...flags, onProgress }),
  );
  await printLines([
    "Wrote a synthetic purchase-to-pay log. No company, person or fraud in it is real.",
    ...table([
      [log, `${counted(cases, "case")}, ${counted(events, "event")}`],
      [labels, `the true label of every case, with ${counted(frauds.size, "planted fraud")}`],
      [knownFrauds, `the ids of ${known.length} of them, to start from as an auditor would`],
    ]),
  ]);
}
