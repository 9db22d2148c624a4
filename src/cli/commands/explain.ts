import { InputError } from "../../core/errors.ts";
import { counted, percent } from "../../core/words.ts";
import { type ExplainOptions, type Explanation, explain } from "../../explain/explain.ts";
import { type Overview, overview } from "../../explain/overview.ts";
import type { Reason } from "../../explain/reason.ts";
import type { ReadLogOptions } from "../../ingest/read-log.ts";
import type { EventLog } from "../../log/log.ts";
import { loadModel } from "../../model/model-file.ts";
import { scoreText, signed, UNUSUAL_ONLY } from "../../view/formats.ts";
import { openLog } from "../open-log.ts";
import { inert, onProgress, printJson, printLines, sayNotices } from "../terminal.ts";

type Flags = ReadLogOptions & Omit<ExplainOptions, "model"> & { model: string; prefix?: number; json?: boolean };
type CaseReason = Explanation["reasons"][number];

const BAR_WIDTH = 10;
const TEXT_INDENT = " ".repeat(BAR_WIDTH + 10);
/** Less than this is written as 0.00. */
const LEAST_SHOWN = 0.005;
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
  const unusualOnly = !model.parts.length;
  const lines = "stages" in result ? overviewLines(result, unusualOnly) : caseLines(log, result, unusualOnly);
  await printLines(lines.map(inert));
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

function pointer({ events }: CaseReason): string {
  const positions = events.slice(0, MOST_EVENTS).map(({ position }) => position);
  const more = events.length > MOST_EVENTS ? ` and ${events.length - MOST_EVENTS} more` : "";
  return events.length ? ` (${events.length > 1 ? "events" : "event"} ${positions.join(", ")}${more})` : "";
}

/** A missing step between the events on either side of it. */
function gapLines(log: EventLog, { case: id, prefix }: Explanation, { gap }: CaseReason): string[] {
  if (!gap) return [];
  const first = log.caseStart[log.caseIds.indexOf(id)];
  const step = (position: number): string =>
    position < 1
      ? "start"
      : position > prefix
        ? "end"
        : `${position} ${log.activity.texts[log.activity.codes[first + position - 1]]}`;
  return [`${TEXT_INDENT}  ${step(gap.before - 1)} → [missing: ${gap.activity}] → ${step(gap.before)}`];
}

function caseLines(log: EventLog, explanation: Explanation, unusualOnly: boolean): string[] {
  const { case: id, prefix, score, verdict, baselineScore, reasons, rest, fit } = explanation;
  const scored = `Case ${id} scores ${score.toFixed(3)} after ${counted(prefix, "event")}`;
  const lines = reasonLines(reasons, pointer).flatMap((line, at) =>
    reasons[at] ? [line, ...gapLines(log, explanation, reasons[at])] : line,
  );
  const restLine = (text: string): string => `  ${signed(rest).padStart(6)} ${" ".repeat(BAR_WIDTH)} ${text}`;
  if (unusualOnly) {
    return [
      `${scored}: ${verdict === "deviant" ? "unusual" : "not flagged"}. A case in which nothing stands out scores about ${scoreText(baselineScore)}.`,
      "",
      ...lines,
      ...(Math.abs(rest) < LEAST_SHOWN ? [] : [restLine("all else")]),
      "",
      ...(reasons.length ? ["The figures are log-odds; + is more unusual. They add up exactly."] : []),
      UNUSUAL_ONLY,
    ];
  }
  const method =
    fit === undefined
      ? "They add up exactly."
      : `They come from LIME, which fits ${percent(fit)} of the variation near this case.`;
  return [
    `${scored}: ${verdict}. A normal case scores about ${baselineScore.toFixed(3)}.`,
    "",
    ...lines,
    restLine("all other features"),
    "",
    `The figures are log-odds; + is towards deviant. ${method}`,
  ];
}

function overviewLines({ stages, method }: Overview, unusualOnly: boolean): string[] {
  const inShare = ({ share }: { share: number }): string => ` (in ${percent(share)})`;
  const sections = stages.flatMap(({ prefix, towards, away }) => {
    const when = prefix === undefined ? "" : ` after ${counted(prefix, "event")}`;
    if (unusualOnly)
      return towards.length
        ? [`What stands out in the most unusual cases${when}`, ...reasonLines(towards, inShare), ""]
        : [];
    return [
      `Towards deviant, in the most suspect cases${when}`,
      ...reasonLines(towards, inShare),
      `Away from deviant, in all cases${when}`,
      ...reasonLines(away, inShare),
      "",
    ];
  });
  if (unusualOnly && !sections.length) return ["Nothing stands out in any case."];
  return [
    ...sections,
    `The figures are mean log-odds${method === "lime" ? ", by LIME" : ""}, with the share of those cases in which each is a main reason.`,
    ...(unusualOnly ? ["Unusual is not yet wrong: only a review can tell."] : []),
  ];
}
