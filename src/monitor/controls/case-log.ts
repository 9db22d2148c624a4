import type { FlagKind } from "../../context/flags.ts";
import { once } from "../../core/once.ts";
import { type Attribute, findAttribute } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { FLAG_COLUMNS, raises } from "../../rules/events/flag-columns.ts";
import { addColumn, type OpenColumn, type OpenLog, openLog } from "../../rules/open-log.ts";
import { isDate } from "../../rules/syntax/literals.ts";
import type { EventReader } from "../input/event-reader.ts";
import { Role } from "../input/field-names.ts";
import { textOf } from "../input/field-values.ts";
import type { Row } from "./coded-case.ts";

const MOST_FIELD_NAMES = 10_000;

/** A log that holds one running case at a time, so that the monitor runs the very rules that `findings` does. */
export class CaseLog {
  readonly log: OpenLog;
  /** The activities of the training log, after the empty one. */
  readonly knownActivities: readonly string[];
  /** The columns that the rules name, and those of them that no event has had. */
  readonly used: OpenColumn[] = [];
  readonly unseen = new Set<Attribute>();
  /** The flags that the rules name, each with its column. */
  readonly flags = new Map<FlagKind, OpenColumn>();
  /** Counts up when a column turns out to hold dates, which changes how a rule reads. */
  version = 0;
  readonly #known: ReadonlySet<string>;
  readonly #places = new Map<string, number>();

  constructor({ layout, plan, expected }: Model) {
    this.log = openLog("The training log", layout);
    this.knownActivities = ["", ...(expected?.activities ?? plan.activities)];
    this.#known = new Set(this.knownActivities);
    for (const { name, values, date, level } of plan.attributes)
      addColumn(this.log, name, { type: values ? "category" : date ? "date" : "number", level });
  }

  use(column: Attribute): void {
    if (this.used.includes(column)) return;
    this.used.push(column);
    this.unseen.add(column);
    this.#places.clear();
  }

  flagColumn(kind: FlagKind): Attribute {
    const column = once(this.flags, kind, () => addColumn(this.log, FLAG_COLUMNS[kind].name, { type: "category" }));
    this.use(column);
    this.unseen.delete(column);
    return column;
  }

  /** `reader` has just read `record`. */
  rowOf(reader: EventReader, record: object): Row {
    const texts = this.used.map(() => "");
    if (this.#places.size > MOST_FIELD_NAMES) this.#places.clear();
    for (const key of this.used.length ? Object.keys(record) : []) {
      const place = this.#places.get(key) ?? once(this.#places, key, () => this.#placeOf(reader, key));
      const value = place < 0 ? undefined : (record as Record<string, unknown>)[key];
      if (value !== null && value !== undefined) texts[place] = this.#textIn(this.used[place], value);
    }
    const { activity, offset, event } = reader;
    for (const [kind, column] of this.flags) texts[this.used.indexOf(column)] = String(raises(event.note, kind));
    return { activity, phase: event.phase, time: event.time, began: event.began, offset, texts };
  }

  /** The activities of a case that training never saw. */
  newActivitiesIn(rows: readonly Row[]): string[] {
    return [...new Set(rows.flatMap(({ activity }) => (this.#known.has(activity) ? [] : activity)))].sort();
  }

  /** Empties the log, for rules to be read against these activities. */
  clear(activities: string[]): void {
    this.log.activity = { codes: new Int32Array(), texts: activities };
    for (const column of this.used) column.texts = [""];
  }

  #placeOf({ names }: EventReader, key: string): number {
    const { role, fit } = names.fieldOf(key);
    const column = findAttribute(this.log, (fit && role === Role.resource && this.log.layout.resourceColumn) || key);
    return column ? this.used.indexOf(column) : -1;
  }

  #textIn(column: OpenColumn, value: unknown): string {
    const written = textOf(value);
    const text = typeof value === "number" ? written.replace(".", column.decimalMark) : written;
    if (text && this.unseen.delete(column) && column.type === "empty" && isDate(text)) {
      column.type = "date";
      this.version++;
    }
    return text;
  }
}
