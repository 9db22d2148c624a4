import { InputError } from "../../core/errors.ts";
import { counted, percent } from "../../core/words.ts";
import { type ExplainOptions, type Explanation, explain } from "../../explain/explain.ts";
import { type Overview, overview } from "../../explain/overview.ts";
import type { Reason } from "../../explain/reason.ts";
import type { ReadLogOptions } from "../../ingest/read-log.ts";
import { loadModel } from "../../model/model-file.ts";
import { signed } from "../../view/formats.ts";
import { openLog } from "../open-log.ts";
import { inert, onProgress, printJson, printLines, sayNotices } from "../terminal.ts";

type Flags = ReadLogOptions & Omit<ExplainOptions, "model"> & { model: string; prefix?: number; json?: boolean };

const BAR_WIDTH = 10;
const MOST_EVENTS = 6;

export async function run(path: string, id: string | undefined, flags: Flags): Promise<void> {
  if (id === undefined && flags.prefix !== undefined)
    throw new InputError("prefix-without-case", "--prefix is for one case. Name the case after the log.");
  const model = await loadModel(flags.model);
  const log = await openLog(path, { ...flags, like: model.layout });
  const options = { ...flags, model, onProgress };
  const result = id === undefined ? overview(log, options) : explain(log, { ...options, case: id });
  sayNotices(result.codedNotices);
  if (flags.json) return printJson(result);
  await printLines(("stages" in result ? overviewLines(result) : caseLines(result)).map(inert));
}

/** A signed figure and a bar for each reason, with a note after its text. */
function reasonLines<Shown extends Reason>(reasons: readonly Shown[], noteOn: (reason: Shown) => string): string[] {
  if (!reasons.length) return ["  nothing stands out"];
  const largest = Math.max(...reasons.map(({ contribution }) => Math.abs(contribution)));
  return reasons.map((reason) => {
    const bar = (reason.contribution > 0 ? "█" : "░").repeat(
      Math.ceil(BAR_WIDTH * (Math.abs(reason.contribution) / largest)),
    );
    return `  ${signed(reason.contribution).padStart(6)} ${bar.padEnd(BAR_WIDTH)} ${reason.text}${noteOn(reason)}`;
  });
}

function caseLines({ case: id, prefix, score, verdict, baselineScore, reasons, rest, fit }: Explanation): string[] {
  const pointer = ({ events }: Explanation["reasons"][number]): string => {
    const positions = events.slice(0, MOST_EVENTS).map(({ position }) => position);
    const more = events.length > MOST_EVENTS ? ` and ${events.length - MOST_EVENTS} more` : "";
    return events.length ? ` (${events.length > 1 ? "events" : "event"} ${positions.join(", ")}${more})` : "";
  };
  const method =
    fit === undefined
      ? "They add up exactly."
      : `They come from LIME, which fits ${percent(fit)} of the variation near this case.`;
  return [
    `Case ${id} scores ${score.toFixed(3)} after ${counted(prefix, "event")}: ${verdict}. A normal case scores about ${baselineScore.toFixed(3)}.`,
    "",
    ...reasonLines(reasons, pointer),
    `  ${signed(rest).padStart(6)} ${" ".repeat(BAR_WIDTH)} all other features`,
    "",
    `The figures are log-odds; + is towards deviant. ${method}`,
  ];
}

function overviewLines({ stages, method }: Overview): string[] {
  const inShare = ({ share }: { share: number }): string => ` (in ${percent(share)})`;
  return [
    ...stages.flatMap(({ prefix, towards, away }) => {
      const when = prefix === undefined ? "" : ` after ${counted(prefix, "event")}`;
      return [
        `Towards deviant, in the most suspect cases${when}`,
        ...reasonLines(towards, inShare),
        `Away from deviant, in all cases${when}`,
        ...reasonLines(away, inShare),
        "",
      ];
    }),
    `The figures are mean log-odds${method === "lime" ? ", by LIME" : ""}, with the share of those cases in which each is a main reason.`,
  ];
}
