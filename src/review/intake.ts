import { InputError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { type CaseLabel, labelsInColumn, Status } from "../labels/labels.ts";
import { inspect } from "../log/inspect.ts";
import { joinLogs, overlapOf } from "../log/join.ts";
import { type EventLog, findName } from "../log/log.ts";
import { readLog } from "../log/read-log.ts";
import type { LogOptions } from "../log/settings.ts";
import { periodOf } from "../view/period.ts";
import type { Desk } from "./desk.ts";
import { StoredFiles } from "./files.ts";
import type { LogFile, LogRequest, Preview, ReadChoices, Upload } from "./import-schemas.ts";
import { importLabels } from "./label-intake.ts";

const FIRST_EVENTS = 8;

interface Reading {
  /** Without the column of labels, if one was named. */
  readonly log: EventLog;
  readonly labels: readonly CaseLabel[];
}

/** Takes logs into a review. */
export class Intake {
  readonly files: StoredFiles;
  readonly #desk: Desk;
  /** The latest preview, which is usually what gets loaded next. */
  #latest?: { readonly key: string; readonly reading: Reading };
  #loading: Promise<unknown> = Promise.resolve();

  constructor(desk: Desk) {
    this.#desk = desk;
    this.files = new StoredFiles(desk.store.folder);
  }

  /** The log as the store last had it. */
  async storedLog(reporter: Reporter): Promise<EventLog | undefined> {
    let joined: EventLog | undefined;
    for (const part of this.#desk.store.partsOf()) {
      const { log } = await this.read(part, reporter);
      joined = joined ? joinLogs(joined, log) : log;
    }
    this.#latest = undefined;
    return joined;
  }

  async read({ sha256, name, choices }: LogFile, hooks: Reporter & Pick<LogOptions, "onNames"> = {}): Promise<Reading> {
    const key = JSON.stringify([sha256, name, choices]);
    if (this.#latest?.key === key && !hooks.onNames) return this.#latest.reading;
    this.#latest = undefined;
    const log = await readLog(this.files.pathOf({ sha256, name }), { ...choices, ...hooks, name });
    if (!log.time.length) throw new InputError(`${name} holds no events. Export the log again.`);
    const reading = choices.labelColumn === undefined ? { log, labels: [] } : withLabelsApart(log, choices.labelColumn);
    this.#latest = { key, reading };
    return reading;
  }

  /** The choices that the latest log was read with, without those that name a column or sheet that this file lacks. */
  async inheritedChoices(upload: Upload): Promise<ReadChoices> {
    const choices = this.#desk.store.editions.at(-1)?.choices ?? {};
    const named = ["sheet", "caseColumn", "activityColumn", "timeColumn", "labelColumn"] as const;
    if (!named.some((name) => choices[name])) return choices;
    const { columns, sheets } = await this.preview({ ...upload, choices: { ...choices, sheet: undefined } });
    const lacks = (name: string): boolean =>
      named.some((own) => own === name && findName(own === "sheet" ? sheets : columns, choices[own] ?? "") < 0);
    return Object.fromEntries(Object.entries(choices).filter(([name]) => !lacks(name)));
  }

  async preview(file: LogFile): Promise<Preview> {
    const names = { columns: [], sheets: [] };
    try {
      const { log } = await this.read(file, { onNames: (found) => void Object.assign(names, found) });
      return { ...names, reading: summaryOf(log, this.#desk.book?.log) };
    } catch (error) {
      if (error instanceof InputError) return { ...names, problem: error.message };
      throw error;
    }
  }

  /** Records a new log in the store, and returns all that is now under review. */
  async add(request: LogRequest, current: EventLog | undefined): Promise<EventLog> {
    const { log, labels } = await this.read(request);
    this.#latest = undefined;
    const { reviewer = this.#desk.reviewer } = request;
    const mode = current ? request.mode : "replace";
    const whole = current && mode === "extend" ? joinLogs(current, log) : log;
    this.#desk.store.addEdition({ ...request, mode, reviewer });
    importLabels(this.#desk, whole, labels, request.name, reviewer);
    return whole;
  }

  /** One at a time, so that two extensions cannot lose each other. */
  load(request: LogRequest): Promise<void> {
    const loaded = this.#loading.then(async () => this.#desk.open(await this.add(request, this.#desk.book?.log)));
    this.#loading = loaded.catch(() => {});
    return loaded;
  }
}

function summaryOf(log: EventLog, current: EventLog | undefined): Preview["reading"] {
  const { attributes, notices, cases, events, activities, first, last } = inspect(log);
  const { caseColumn, activityColumn, timeColumn, dateOrder, timeZone: zone = "UTC" } = log.layout;
  return {
    ...{ cases, events, activities, first, last, period: periodOf(log) },
    ...{ caseColumn, activityColumn, timeColumn, dateOrder, zone },
    firstEvents: Array.from(log.time.subarray(0, FIRST_EVENTS), (time, event) => ({
      case: log.caseIds[log.caseStart.findIndex((start) => start > event) - 1],
      activity: log.activity.texts[log.activity.codes[event]],
      time: Number.isNaN(time) ? null : time,
      offset: log.offsets?.[event],
    })),
    attributes: attributes.map(({ name, type, level, examples }) => ({ name, type, level, examples: [...examples] })),
    notices: [...notices],
    ...(current ? overlapOf(current, log) : { shared: 0, strangers: 0 }),
  };
}

function withLabelsApart(log: EventLog, wanted: string): Reading {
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
