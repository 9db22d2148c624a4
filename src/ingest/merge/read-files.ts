import { basename } from "node:path";
import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said, withNotices } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { type EventLog, findWholeName, type Layout } from "../../log/log.ts";
import { withoutPassword } from "../database/address.ts";
import type { EventFile } from "../input-files.ts";
import { STANDARD_INPUT } from "../io/byte-source.ts";
import { readSource, type SourceOptions } from "../read-source.ts";
import { mergeAll } from "./merge-all.ts";
import {
  areSteps,
  caseColumnsOf,
  checkSteps,
  type Head,
  headOf,
  inUsualOrder,
  type NamedFile,
  readStep,
  stepOf,
} from "./step-files.ts";

type Reader = (options: SourceOptions) => Promise<EventLog>;
type Outcome = EventLog | InputError;

const TABLES: readonly Layout["format"][] = ["csv", "xlsx", "parquet"];

/** Reads several files as one log. Each may hold a period, or one step of the process. */
export async function readFiles(given: readonly EventFile[], options: SourceOptions): Promise<EventLog> {
  const files = given.map(({ path, name = withoutPassword(path) }) => ({ path, name }));
  if (files.some(({ path }) => path === STANDARD_INPUT))
    throw new InputError(
      "standard-input-among-files",
      "Standard input cannot be one of several logs. Save it as a file.",
    );
  const headers: (readonly string[] | undefined)[] = [];
  const readers = files.map(({ path, name }, at): Reader => {
    const onNames: SourceOptions["onNames"] = (names) => {
      if ("columns" in names) headers[at] = names.columns;
      options.onNames?.("columns" in names ? { columns: [...new Set(headers.flatMap((one) => one ?? []))] } : names);
    };
    return (how) => readSource(path, { ...how, name, onNames });
  });
  const outcomes: Outcome[] = [];
  for (const read of readers) outcomes.push(await attempt(read, options));

  const unnamed = [...files.keys()].filter((at) => lacksActivities(headers[at], outcomes[at], options));
  const heads: Head[] = [];
  for (const at of unnamed) heads.push(await headOf(files[at], options));
  const guessed = unnamed.filter((at) => isLog(outcomes[at])).length;
  const caseColumns = heads.length ? caseColumnsOf(heads, options) : [];
  const steps = heads.length && areSteps(heads, caseColumns, guessed) ? unnamed : [];
  for (const [place, at] of steps.entries()) {
    // The time of one step may be just another date in the file of the next.
    readers[at] = async ({ like, ...how }) =>
      readStep(heads[place], caseColumns[place], {
        ...how,
        like: like && { ...like, timeColumn: undefined, startColumn: undefined },
      });
    outcomes[at] = await attempt(readers[at], options);
  }

  const logs = await settled(outcomes, readers, options);
  checkSteps(logs, steps);
  const name = options.name ?? nameOfAll(files);
  const filled = logs.filter(({ caseIds }) => caseIds.length);
  const merged = mergeAll(!filled.length ? logs : steps.length ? inUsualOrder(filled) : filled, name);
  const notices = [
    ...(steps.length ? [stepNotice(heads, logs[steps[0]].layout.caseColumn)] : []),
    ...logs
      .filter((log) => !log.caseIds.length)
      .map(({ name: file }) => message("no-events", `${file} holds no events.`, { file })),
    ...noticesOf(logs),
  ];
  return { ...merged, ...withNotices([...notices, ...merged.codedNotices]) };
}

function attempt(read: Reader, options: SourceOptions): Promise<Outcome> {
  return read(options).catch((error) => (error instanceof InputError ? error : Promise.reject(error)));
}

function isLog(outcome: Outcome): outcome is EventLog {
  return !(outcome instanceof InputError);
}

function lacksActivities(header: readonly string[] | undefined, outcome: Outcome, options: SourceOptions): boolean {
  if (!header || options.activityColumn !== undefined) return false;
  if (isLog(outcome) && !TABLES.includes(outcome.layout.format)) return false;
  return !columnsNamedFor("activity", header).length && findWholeName(header, options.like?.activityColumn ?? "") < 0;
}

/**
 * One month may not show what the others do: which column is which, the order of day and month, or the decimal mark.
 * So a file that failed or was read by a guess is read again, like the largest.
 */
async function settled(outcomes: readonly Outcome[], readers: readonly Reader[], options: SourceOptions) {
  const layouts = outcomes
    .filter(isLog)
    .sort((a, b) => doubtsIn(a) - doubtsIn(b) || b.time.length - a.time.length)
    .map(({ layout }) => layout);
  const [dateOrder, decimalMark] = [
    layouts.find((layout) => layout.dateOrder)?.dateOrder,
    layouts.find((layout) => layout.decimalMark)?.decimalMark,
  ];
  const like = layouts.length ? { ...layouts[0], dateOrder, decimalMark } : undefined;
  const logs: EventLog[] = [];
  for (const [at, outcome] of outcomes.entries()) {
    if (isLog(outcome) && (outcome.layout === layouts[0] || !doubtsIn(outcome))) logs.push(outcome);
    else if (like) logs.push(await readers[at]({ ...options, like }));
    else throw outcome;
  }
  return logs;
}

function doubtsIn({ codedNotices }: EventLog): number {
  return codedNotices.filter(({ code }) => code === "column-guessed" || code === "unclear-decimal-mark").length;
}

/** Each notice once, with the name of its file unless all files have it. */
function noticesOf(logs: readonly EventLog[]): Message[] {
  const byText = new Map<string, { notice: Message; files: string[] }>();
  for (const { name, notices, codedNotices } of logs)
    for (const [at, notice] of codedNotices.entries())
      once(byText, notices[at], () => ({ notice, files: [] })).files.push(name);
  return Array.from(byText, ([text, { notice, files }]) => {
    if (files.length === logs.length || text.includes(files[0])) return notice;
    const others = files.length > 1 ? ` and ${counted(files.length - 1, "more file")}` : "";
    return { ...notice, wording: said`${files[0]}${others}: ${notice.wording}` };
  });
}

function nameOfAll([first, ...others]: readonly NamedFile[]): string {
  return `${first.name} and ${others.length > 1 ? counted(others.length, "more file") : basename(others[0].name)}`;
}

function stepNotice(heads: readonly Head[], caseColumn: string): Message {
  const steps = [...new Set(heads.map(({ file }) => stepOf(file)))];
  return message(
    "files-are-steps",
    said`Took the names of files as their activities, ${listed(steps, 12)}, and ${quoted(caseColumn)} as the case. If that is wrong, give ${option("activityColumn")} or ${option("caseColumn")}.`,
    { activities: steps, caseColumn },
  );
}
