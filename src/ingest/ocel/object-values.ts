import { InputError } from "../../core/errors.ts";
import { once } from "../../core/once.ts";
import { quoted } from "../../core/words.ts";
import type { ReadSettings } from "../settings.ts";
import { instantOf } from "../time/time-column.ts";
import { Stamp } from "../time/timestamps.ts";
import type { LogObject, NamedValue } from "./object-log.ts";

/** The standard dates a first value to 1970, and pm4py's XML may write 0. */
const FROM_THE_START = /^\s*(0?\s*$|1970-01-01)/;

interface Timeline {
  /** The changes still to come, the latest first. */
  readonly changes: (NamedValue & { readonly from: number })[];
  readonly values: Map<string, string>;
}

/** The attributes of objects as time goes on. */
export class ObjectValues {
  readonly #settings: ReadSettings;
  readonly #stamp = new Stamp();
  readonly #timelines = new Map<LogObject, Timeline>();

  constructor(settings: ReadSettings) {
    this.#settings = settings;
  }

  /** A change at the very moment counts. No call may name an earlier moment than the one before. */
  at(object: LogObject, moment: number): ReadonlyMap<string, string> {
    const { changes, values } = once(this.#timelines, object, () => this.#timelineOf(object));
    for (let next = changes.at(-1); next && next.from <= moment; next = changes.at(-1)) {
      values.set(next.name, next.value);
      changes.pop();
    }
    return values;
  }

  #timelineOf({ id, values }: LogObject): Timeline {
    const { file, clock, order } = this.#settings;
    const changes = values.map(({ name, value, time = "" }) => {
      const from = FROM_THE_START.test(time)
        ? -Number.MAX_VALUE
        : instantOf(time, this.#stamp, clock, order, this.#settings);
      if (!Number.isNaN(from)) return { name, value, from };
      const problem = `${quoted(name)} of the object ${quoted(id)} changes at ${quoted(time)}, which is not clearly a time`;
      throw new InputError("not-a-time", `${file}: ${problem}. Write it like 2024-03-01T09:30:00Z.`, {
        file,
        column: name,
        value: time,
      });
    });
    return { changes: changes.sort((a, b) => a.from - b.from).reverse(), values: new Map() };
  }
}
