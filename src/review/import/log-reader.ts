import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import type { Reporter } from "../../core/reporter.ts";
import { asksForCharset } from "../../ingest/io/charset-fault.ts";
import { placesNamed } from "../../ingest/join/keys.ts";
import { mergeLogs } from "../../ingest/merge/merge-logs.ts";
import { readInputs } from "../../ingest/read-log.ts";
import { type CaseLabel, labelsInColumn, Status } from "../../labels/labels.ts";
import { inspect } from "../../log/inspect.ts";
import { type EventLog, findName } from "../../log/log.ts";
import { periodOf } from "../../view/period.ts";
import type { StoredFiles } from "../store/files.ts";
import type { Edition, LogFile, Preview, ReadChoices, Upload } from "./import-schemas.ts";
import { eventFilesOf, filesOf, readingOf } from "./part-files.ts";

const FIRST_EVENTS = 8;
const NAMING = ["sheet", "caseColumn", "activityColumn", "timeColumn", "startColumn", "labelColumn"] as const;

type Names = Pick<Preview, "columns" | "sheets" | "tables">;

const noNames = (): Names => ({ columns: [], sheets: [], tables: [] });

interface Reading {
  /** Without the column of labels, if one was named. */
  readonly log: EventLog;
  readonly labels: readonly CaseLabel[];
  readonly names: Names;
}

/** One import of a log: its event files and their tables. */
export type Part = LogFile & Pick<Edition, "parts">;

/** Reads the stored files as logs. */
export class LogReader {
  readonly #files: StoredFiles;
  /** The latest preview, which is usually what gets imported next. */
  #latest?: { readonly key: string; readonly reading: Reading };

  constructor(files: StoredFiles) {
    this.#files = files;
  }

  /** `names` is filled also when the reading fails. */
  async read(file: LogFile, reporter: Reporter = {}, names: Names = noNames()): Promise<Reading> {
    const { name, choices, tables = [] } = file;
    const key = JSON.stringify([filesOf([file]), readingOf(file)]);
    if (this.#latest?.key === key) return this.#latest.reading;
    this.forget();
    const log = await readInputs(
      { files: await this.#withPaths(eventFilesOf(file)), tables: await this.#withPaths(tables) },
      {
        ...choices,
        onProgress: reporter.onProgress,
        onNames: (found) => void Object.assign(names, found),
        onTable: (found) => names.tables.push(found),
        onJoin: ({ logKey, tableKey, keys, unmatchedKeys, examples, columns }) => {
          const fit = { logKey, tableKey, keys, unmatchedKeys, examples: [...examples], columns: [...columns] };
          names.tables[names.tables.length - 1].fit = fit;
          names.columns = [...names.columns, ...columns];
        },
      },
    );
    if (!log.time.length)
      throw new InputError("no-events", `${name} holds no events. Export the log again.`, { file: name });
    const apart = choices.labelColumn === undefined ? { log, labels: [] } : withLabelsApart(log, choices.labelColumn);
    this.#latest = { key, reading: { ...apart, names } };
    return this.#latest.reading;
  }

  /** A path comes from a hash alone, so a request cannot name another file. */
  async #withPaths<File extends Upload>(files: readonly File[]): Promise<(File & { path: string })[]> {
    const found: (File & { path: string })[] = [];
    for (const file of files) found.push({ ...file, path: await this.#files.checkedPath(file) });
    return found;
  }

  forget(): void {
    this.#latest = undefined;
  }

  async merged(parts: readonly Part[], reporter?: Reporter): Promise<EventLog | undefined> {
    let merged: EventLog | undefined;
    for (const part of parts) {
      const { log } = await this.read(part, reporter);
      merged = merged ? mergeLogs(merged, log, !part.parts) : log;
    }
    return merged;
  }

  async preview(file: LogFile): Promise<Preview> {
    const found = noNames();
    try {
      const { log, names } = await this.read(file, {}, found);
      return { ...names, reading: summaryOf(log) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...found, problem: error.message, codedProblem: message(error.code, error.wording, error.fields) };
    }
  }

  /** Those of an earlier file's choices that fit this one: no column that it lacks, and a charset only if it needs one. */
  async fittingChoices(upload: Omit<LogFile, "choices">, earlier: ReadChoices): Promise<ReadChoices> {
    // Whoever let one file's bad rows go has not seen those of the next.
    const { charset, skipBadRows: _, ...choices } = earlier;
    if (!charset && ![...NAMING, "query", "objectType"].some((name) => name in choices)) return choices;
    const lookAt = (more: ReadChoices): Promise<Preview> =>
      this.preview({ ...upload, choices: { ...choices, ...more } });
    let fitting: ReadChoices = choices;
    let seen = await lookAt({ sheet: undefined });
    if (choices.sheet && findName(seen.sheets, choices.sheet) >= 0) seen = await lookAt({});
    if (charset && seen.codedProblem && asksForCharset(seen.codedProblem)) {
      fitting = { ...choices, charset };
      seen = await lookAt({ charset });
    }
    const lacking: string[] = NAMING.filter(
      (name) => !placesNamed(name === "sheet" ? seen.sheets : seen.columns, choices[name] ?? ""),
    );
    const unused = seen.reading?.codedNotices.filter(({ code }) => code === "option-unused") ?? [];
    lacking.push(...unused.map(({ fields }) => String(fields.option)));
    // A label column that a failed reading hid may be there after all, and must not become a feature.
    const isKept = (name: string): boolean => !lacking.includes(name) || (name !== "sheet" && !seen.columns.length);
    return Object.fromEntries(Object.entries(fitting).filter(([name]) => isKept(name)));
  }
}

function summaryOf(log: EventLog): Preview["reading"] {
  const { attributes, notices, codedNotices, cases, events, activities, first, last } = inspect(log);
  const { caseColumn, activityColumn, timeColumn, dateOrder, timeZone: zone = "UTC" } = log.layout;
  const { startColumn, timeUnit, objectType, format } = log.layout;
  return {
    ...{ cases, events, activities, first, last, period: periodOf(log) },
    ...{ caseColumn, activityColumn, timeColumn, dateOrder, zone, startColumn, timeUnit, objectType, format },
    firstEvents: Array.from(log.time.subarray(0, FIRST_EVENTS), (time, event) => ({
      case: log.caseIds[log.caseStart.findIndex((start) => start > event) - 1],
      activity: log.activity.texts[log.activity.codes[event]],
      time: Number.isNaN(time) ? null : time,
      offset: log.offsets?.[event],
    })),
    attributes: attributes.map(({ name, type, level, examples }) => ({ name, type, level, examples: [...examples] })),
    notices: [...notices],
    codedNotices,
  };
}

export function withLabelsApart(log: EventLog, wanted: string): Omit<Reading, "names"> {
  const { status, column } = labelsInColumn(log, wanted);
  return {
    log: { ...log, attributes: log.attributes.filter(({ name }) => name !== column) },
    labels: log.caseIds.flatMap((id, at): CaseLabel[] =>
      status[at] === Status.unlabelled
        ? []
        : [{ case: id, label: status[at] === Status.deviant ? "deviant" : "normal" }],
    ),
  };
}
