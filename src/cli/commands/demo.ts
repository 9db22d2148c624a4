import { percent, thousands } from "../../core/words.ts";
import { demo } from "../../demo.ts";
import { describeModel } from "../../model/describe.ts";
import { onProgress, printLines, table, wrapped } from "../terminal.ts";

const SHOWN = 15;
const REVIEWED = 100;

export async function run({ seed }: { seed?: number }): Promise<void> {
  const { cases, events, frauds, known, model, suspects } = await demo({ seed, onProgress });
  const fraudsAmong = (rows: typeof suspects): number => rows.filter(({ scheme }) => scheme).length;
  const flagged = suspects.filter(({ verdict }) => verdict === "deviant");
  const paragraphs = (...texts: string[]): string[] => texts.flatMap((text) => [wrapped(text), ""]);
  await printLines([
    ...paragraphs(
      `A synthetic purchase log of ${thousands(cases)} cases and ${thousands(events)} events holds ${frauds} planted ` +
        `frauds. offpath is given the ids of ${known} of them, and nothing else.`,
      ...describeModel(model),
      "The most suspect other cases, and what the simulator really planted:",
    ),
    ...table([
      ["case", "score", "truth"],
      ...suspects
        .slice(0, SHOWN)
        .map((row) => [row.case, row.score.toFixed(3), row.scheme ? `fraud: ${row.scheme}` : "normal"]),
    ]),
    "",
    ...paragraphs(
      `Of the ${REVIEWED} most suspect cases, ${fraudsAmong(suspects.slice(0, REVIEWED))} really are frauds; of all ` +
        `cases ${percent((frauds - known) / suspects.length)} are. The ${thousands(flagged.length)} with the verdict ` +
        `deviant hold ${fraudsAmong(flagged)} of the ${frauds - known} unknown frauds.`,
    ),
    "On your own log:",
    "  offpath train log.csv --labels known-ids.txt --out model.json",
    "  offpath score log.csv --model model.json > scores.csv",
  ]);
}
