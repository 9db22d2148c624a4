import { withRoom } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { counted, folded, listed } from "../core/words.ts";
import { assembleLog, MOST_ATTRIBUTES } from "./assemble.ts";
import { chosenColumn } from "./column-names.ts";
import { CASE_PREFIX, type EventLog, findName, type TextColumn } from "./log.ts";
import type { ReadSettings } from "./settings.ts";
import { TextColumnBuilder } from "./text-column.ts";
import { TimeColumn } from "./time-column.ts";

/** The attributes of all traces, or of all events. */
export interface Scope {
  readonly prefix: string;
  /** By key; null for an ignored attribute. */
  readonly columns: Map<string, TextColumnBuilder | TimeColumn | null>;
  /** The trace or event that is being read. */
  row: number;
}

const NAME = "concept:name";
const TIME = "time:timestamp";
const UNNAMED = "(no name)";
const MOST_LIST_LENGTH = 1000;

/** Collects the traces and events of an XES file in columns. */
export class XesLog {
  readonly traces: Scope = { prefix: CASE_PREFIX, columns: new Map(), row: -1 };
  readonly events: Scope = { prefix: "", columns: new Map(), row: -1 };
  strayEvents = 0;
  readonly #settings: ReadSettings;
  readonly #classifiers = new Map<string, string[]>();
  readonly #ignored: string[] = [];
  #caseOfEvent: Int32Array = new Int32Array(1024);
  #time?: { name: string; column: TimeColumn };

  constructor(settings: ReadSettings) {
    this.#settings = settings;
  }

  addClassifier(name = "", keys = ""): void {
    const unquoted = Array.from(keys.matchAll(/'([^']*)'|\S+/g), ([key, inQuotes]) => inQuotes ?? key);
    this.#classifiers.set(name, unquoted);
  }

  openTrace(): Scope {
    this.traces.row++;
    return this.traces;
  }

  openEvent(): Scope {
    const event = ++this.events.row;
    this.#caseOfEvent = withRoom(this.#caseOfEvent, event + 1);
    this.#caseOfEvent[event] = this.traces.row;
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
      [...columns.values()].filter((column) => column instanceof TextColumnBuilder),
    );
    if (choices.timeColumn !== undefined && !this.#time) {
      chosenColumn(file, [...this.events.columns.keys()], choices.timeColumn, "--time-column");
    }
    const [ids] = this.#take(caseColumns, "case", CASE_PREFIX + NAME);
    const activityColumn = this.#wanted("activity") ?? NAME;
    const activityParts = this.#take(eventColumns, "activity", NAME);
    const times = this.#time?.column.finish(events);
    const untimed = times?.times.reduce((count, time) => count + (Number.isNaN(time) ? 1 : 0), 0);
    if (untimed) notices.push(`No time is given for ${counted(untimed, "event")}; their cases keep the file's order.`);
    if (this.strayEvents) notices.push(`Left out ${counted(this.strayEvents, "event")} outside every trace.`);
    const parts = {
      layout: {
        format: "xes" as const,
        caseColumn: ids?.name ?? CASE_PREFIX + NAME,
        activityColumn: activityParts.length === 1 ? activityParts[0].name : activityColumn,
        timeColumn: this.#time?.name,
        dateOrder: times?.order,
        ignored: this.#ignored,
      },
      caseIds: this.#caseIds(ids),
      caseOfEvent: this.#caseOfEvent.subarray(0, events),
      activity: this.#activities(activityParts, events),
      time: times?.times,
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

  #column(scope: Scope, key: string): TextColumnBuilder | TimeColumn | null {
    const known = scope.columns.get(key);
    if (known !== undefined) return known;
    const { file, isIgnored } = this.#settings;
    if (scope.columns.size >= MOST_ATTRIBUTES) {
      throw new InputError(`${file} has over ${MOST_ATTRIBUTES} different attributes. Export fewer.`);
    }
    const name = scope.prefix + key;
    let column: TextColumnBuilder | TimeColumn | null = null;
    if (key !== NAME && isIgnored(name)) this.#ignored.push(name);
    else if (scope === this.events && !this.#time && folded(key) === folded(this.#wanted("time") ?? TIME)) {
      column = new TimeColumn(name, this.#settings);
      this.#time = { name, column };
    } else column = new TextColumnBuilder(name);
    scope.columns.set(key, column);
    return column;
  }

  /** Removes from `columns` those that play `role`: one, none, or the several keys of a classifier. */
  #take(columns: TextColumnBuilder[], role: "case" | "activity", usual: string): TextColumnBuilder[] {
    const wanted = this.#wanted(role);
    const names = columns.map(({ name }) => name);
    const keys = role === "activity" ? this.#classifiers.get(wanted ?? "") : undefined;
    // Classifiers may leave keys that hold spaces unquoted.
    const wantedKeys = keys && !names.includes(keys.join(" ")) ? keys : [keys?.join(" ") ?? wanted];
    const taken = wantedKeys.flatMap((key) => {
      if (key === undefined || key === usual) return columns[names.indexOf(usual)] ?? [];
      if (!names.length) return [];
      return columns[chosenColumn(this.#settings.file, names, key, `--${role}-column`)];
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

  #caseIds(ids: TextColumnBuilder | undefined): string[] {
    const taken = new Set<string>();
    const repeated: string[] = [];
    let unnamed = 0;
    for (let trace = 0; trace <= this.traces.row; trace++) {
      const given = ids?.texts[ids.code(trace)];
      let id = given || `trace ${trace + 1}`;
      if (!given) unnamed++;
      if (taken.has(id)) repeated.push(id);
      while (taken.has(id)) id = `${id} (trace ${trace + 1})`;
      taken.add(id);
    }
    const { notices } = this.#settings;
    if (unnamed) notices.push(`No name is given for ${counted(unnamed, "trace")}; they go by their number.`);
    if (repeated.length) notices.push(`Later traces that repeat a name get their number added: ${listed(repeated)}.`);
    return [...taken];
  }

  #activities(parts: readonly TextColumnBuilder[], events: number): TextColumn {
    const column = parts.length === 1 ? parts[0] : new TextColumnBuilder(NAME);
    let unnamed = 0;
    for (let event = 0; event < events; event++) {
      if (parts.length > 1) column.set(event, parts.map((part) => part.texts[part.code(event)]).join("+"));
      if (column.code(event)) continue;
      column.set(event, UNNAMED);
      unnamed++;
    }
    if (unnamed) {
      const remedy = "Pick another attribute with --activity-column.";
      this.#settings.notices.push(`No activity is given for ${counted(unnamed, "event")}, now "${UNNAMED}". ${remedy}`);
    }
    return column.finish(events);
  }
}
