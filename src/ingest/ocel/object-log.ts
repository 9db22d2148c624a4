import { once } from "../../core/once.ts";
import { lineError } from "../line-error.ts";

/** The value of an attribute, as text. */
export interface NamedValue {
  readonly name: string;
  readonly value: string;
  /** From when an object has it, as written. Without a time it has it from the start. */
  readonly time?: string;
}

export interface LogObject {
  readonly id: string;
  /** Empty if the log refers to the object, but does not list it. */
  type: string;
  readonly values: NamedValue[];
  /** The objects that a relation ties to this one, in either direction. */
  readonly related: LogObject[];
}

export interface LogEvent {
  readonly activity: string;
  readonly time: string;
  readonly values: readonly NamedValue[];
  /** It may name one object twice. */
  readonly objects: LogObject[];
  readonly line: number;
}

/** An event or an object as the JSON and XML forms write it. An event's type is its activity. */
export interface Entry {
  readonly id: string;
  readonly type: string;
  readonly time: string;
  readonly values: NamedValue[];
  readonly objectIds: string[];
  readonly line: number;
}

/** An object-centric log, whatever its form. Events and objects may come in any order. */
export class ObjectLog {
  readonly file: string;
  readonly events: LogEvent[] = [];
  /** How many bad rows of a table were left out. */
  skippedRows = 0;
  readonly #objects = new Map<string, LogObject>();
  readonly #eventsById = new Map<string, LogEvent>();

  constructor(file: string) {
    this.file = file;
  }

  get objects(): Iterable<LogObject> {
    return this.#objects.values();
  }

  /** `key` tells objects apart in a form whose ids do so only within a type. */
  object(id: string, key = id): LogObject {
    return once(this.#objects, key, () => ({ id, type: "", values: [], related: [] }));
  }

  relate(source: LogObject, target: LogObject): void {
    source.related.push(target);
    target.related.push(source);
  }

  /** An event that is listed again, with the same activity and time, only adds its objects. */
  addEvent(id: string, event: LogEvent): void {
    const earlier = this.#eventsById.get(id);
    if (earlier?.activity === event.activity && earlier.time === event.time) {
      for (const object of event.objects) earlier.objects.push(object);
      return;
    }
    if (id) this.#eventsById.set(id, event);
    this.events.push(event);
  }

  addEntry(kind: "event" | "object", { id, type, time, values, objectIds, line }: Entry): void {
    const objects = objectIds.map((objectId) => this.object(objectId));
    if (kind === "event") {
      this.addEvent(id, { activity: type, time, values, objects, line });
      return;
    }
    if (!id || !type)
      throw lineError("missing-value", this.file, line, `an object has no ${id ? "type" : "id"}. Give it one.`);
    const object = this.object(id);
    object.type = type;
    for (const value of values) object.values.push(value);
    for (const target of objects) this.relate(object, target);
  }
}
