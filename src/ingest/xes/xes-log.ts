import { withRoom } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import { counted, folded } from "../../core/words.ts";
import { chosenColumn } from "../../log/column-names.ts";
import { CASE_PREFIX, type EventLog, findName } from "../../log/log.ts";
import { assembleLog } from "../assemble.ts";
import { TextCodes, TextColumnBuilder } from "../columns/text-column.ts";
import { LIMITS } from "../limits.ts";
import type { ReadSettings } from "../settings.ts";
import { TimeColumn } from "../time/time-column.ts";
import { activityNames, classifierKeys, NAME, traceIds } from "./xes-names.ts";
import { type NamedTimes, xesTimes } from "./xes-times.ts";

/** Null for an ignored attribute. */
type Column = TextColumnBuilder | TimeColumn | null;

/** The attributes of all traces, or of all events. */
export interface Scope {
  readonly prefix: string;
  readonly keys: TextCodes;
  /** By the code of their key. An attribute with an empty key cannot be named, so it has no column. */
  readonly columns: Column[];
  /** The trace or event that is being read. */
  row: number;
}

const TIME = "time:timestamp";
const MOST_LIST_LENGTH = 1000;

/** Collects the traces and events of an XES file in columns. */
export class XesLog {
  readonly traces: Scope = { prefix: CASE_PREFIX, keys: new TextCodes("key"), columns: [null], row: -1 };
  readonly events: Scope = { prefix: "", keys: new TextCodes("key"), columns: [null], row: -1 };
  strayEvents = 0;
  readonly #settings: ReadSettings;
  readonly #classifiers = new Map<string, string>();
  readonly #ignored: string[] = [];
  #caseOfEvent: Int32Array = new Int32Array(1024);
  #lines: Int32Array = new Int32Array(1024);
  #time?: NamedTimes;

  constructor(settings: ReadSettings) {
    this.#settings = settings;
  }

  addClassifier(name = "", keys = ""): void {
    this.#classifiers.set(name, keys);
  }

  openTrace(): Scope {
    this.traces.row++;
    return this.traces;
  }

  openEvent(line: number): Scope {
    const event = ++this.events.row;
    this.#caseOfEvent = withRoom(this.#caseOfEvent, event + 1);
    this.#caseOfEvent[event] = this.traces.row;
    this.#lines = withRoom(this.#lines, event + 1);
    this.#lines[event] = line;
    return this.events;
  }

  set(scope: Scope, key: string, value: string, line: number): void {
    if (value) this.#column(scope, key)?.set(scope.row, value, line);
  }

  /** The items of a list share their key, so their values are joined. */
  append(scope: Scope, key: string, value: string): void {
    const column = value && this.#column(scope, key);
    if (!(column instanceof TextColumnBuilder)) return;
    const before = column.texts[column.code(scope.row)];
    if (before.length > MOST_LIST_LENGTH) column.set(scope.row, before.endsWith("...") ? before : `${before}, ...`);
    else column.set(scope.row, before ? `${before}, ${value}` : value);
  }

  finish(): EventLog {
    const { file, notices, choices } = this.#settings;
    const events = this.events.row + 1;
    const [caseColumns, eventColumns] = [this.traces, this.events].map(({ columns }) =>
      columns.filter((column) => column instanceof TextColumnBuilder),
    );
    const namesIn = ({ prefix, keys }: Scope): string[] => keys.texts.slice(1).map((key) => prefix + key);
    choices.onNames?.({ columns: [...namesIn(this.traces), ...namesIn(this.events), ...this.#classifiers.keys()] });
    if (choices.timeColumn !== undefined && !this.#time) {
      chosenColumn(file, namesIn(this.events), choices.timeColumn, "timeColumn");
    }
    const [ids] = this.#take(caseColumns, "case", CASE_PREFIX + NAME);
    const activityColumn = this.#wanted("activity") ?? NAME;
    const activityParts = this.#take(eventColumns, "activity", NAME);
    const { layout, ...times } = xesTimes(this.#time, eventColumns, this.#lines.subarray(0, events), this.#settings);
    const untimed = times.time && countNaN(times.time);
    if (untimed && untimed < events)
      notices.push(
        message(
          "untimed-events",
          `No time is given for ${counted(untimed, "event")}; their cases keep the file's order.`,
          { events: untimed },
        ),
      );
    if (this.strayEvents)
      notices.push(
        message("stray-events", `Left out ${counted(this.strayEvents, "event")} outside every trace.`, {
          events: this.strayEvents,
        }),
      );
    const parts = {
      layout: {
        format: "xes" as const,
        caseColumn: ids?.name ?? CASE_PREFIX + NAME,
        activityColumn: activityParts.length === 1 ? activityParts[0].name : activityColumn,
        ...layout,
        ignored: this.#ignored,
      },
      caseIds: traceIds(ids, this.traces.row + 1, notices),
      caseOfEvent: this.#caseOfEvent.subarray(0, events),
      activity: activityNames(activityParts, events, notices),
      ...times,
      eventColumns,
      caseColumns,
      likelyMark: "." as const,
      strayEvents: this.strayEvents,
    };
    return assembleLog(parts, this.#settings);
  }

  #wanted(role: "case" | "activity" | "time"): string | undefined {
    const { choices, remembered } = this.#settings;
    return choices[`${role}Column`] ?? (remembered?.format === "xes" ? remembered[`${role}Column`] : undefined);
  }

  #column(scope: Scope, key: string): Column {
    const code = scope.keys.codeOf(key);
    if (code === scope.columns.length) scope.columns.push(this.#newColumn(scope, scope.keys.texts[code]));
    return scope.columns[code];
  }

  #newColumn(scope: Scope, key: string): Column {
    const { file, isIgnored } = this.#settings;
    if (scope.columns.length > LIMITS.attributes) {
      throw new InputError(
        "too-many-columns",
        `${file} has over ${LIMITS.attributes} different attributes. Export fewer.`,
        { file, limit: LIMITS.attributes },
      );
    }
    const name = scope.prefix + key;
    let column: Column = null;
    if (key !== NAME && isIgnored(name)) this.#ignored.push(name);
    else if (scope === this.events && !this.#time && folded(key) === folded(this.#wanted("time") ?? TIME)) {
      column = new TimeColumn(name, this.#settings);
      this.#time = { name, column };
    } else column = new TextColumnBuilder(name);
    return column;
  }

  /** Removes from `columns` those that play `role`: one, none, or the several keys of a classifier. */
  #take(columns: TextColumnBuilder[], role: "case" | "activity", usual: string): TextColumnBuilder[] {
    const wanted = this.#wanted(role);
    const names = columns.map(({ name }) => name);
    const keys = role === "activity" ? this.#classifiers.get(wanted ?? "") : undefined;
    const wantedKeys = keys === undefined ? [wanted] : classifierKeys(keys, [NAME, ...names]);
    const taken = wantedKeys.flatMap((key) => {
      if (key === undefined || key === usual) return columns[names.indexOf(usual)] ?? [];
      if (!names.length) return [];
      return columns[chosenColumn(this.#settings.file, names, key, `${role}Column`)];
    });
    for (const { name } of taken)
      columns.splice(
        findName(
          columns.map((column) => column.name),
          name,
        ),
        1,
      );
    return taken;
  }
}

function countNaN(values: Float64Array): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (Number.isNaN(values[at])) count++;
  return count;
}
