import { datesIn, wallTimeIn } from "../../ingest/time/date-attributes.ts";
import { givesUp, Phase } from "../../log/lifecycle.ts";
import { type Attribute, bareName, type EventLog, findAttribute, findName } from "../../log/log.ts";
import type { LocalClock } from "../../log/time-zone.ts";
import { categoryOf, type DecimalMark, numbersOf, parseNumber } from "../../log/values.ts";
import type { FeaturePlan, PlannedAttribute } from "../plan.ts";
import { bounded } from "../state/case-state.ts";
import { Vocabulary } from "../vocabulary.ts";

/**
 * How the names, values and times of events become the numbers of a plan. A log is read a column at a time and a stream
 * a field at a time, so each rule has its two forms side by side. A `place` is one among the plan's attributes.
 */
export class EventCoding {
  readonly activities: Vocabulary;
  /** For each place, its categories, or nothing for a number. */
  readonly categories: readonly (Vocabulary | undefined)[];
  /** For each place that holds a date, how it is read. */
  readonly dates: readonly PlannedAttribute["date"][];
  readonly #names: readonly string[];
  readonly #resource?: string;
  readonly #isFormatOne: boolean;

  constructor(plan: FeaturePlan) {
    this.activities = new Vocabulary(plan.activities);
    this.categories = plan.attributes.map(({ values }) => values && new Vocabulary(values));
    this.dates = plan.attributes.map(({ date }) => date);
    this.#names = plan.attributes.map(({ name }) => name);
    this.#resource = plan.resource;
    this.#isFormatOne = plan.utcHours === true;
  }

  /** A log's column for one of the plan's names. Formats name the resource differently, so it is also found by its role. */
  columnOf(log: EventLog, name = ""): Attribute | undefined {
    return (
      findAttribute(log, name) ??
      (name === this.#resource ? findAttribute(log, log.layout.resourceColumn ?? "") : undefined)
    );
  }

  /** The place of an event's field, or -1. */
  placeOf(field: string, isResource = false): number {
    const names = this.#names;
    if (names.includes(field)) return names.indexOf(field);
    // A case attribute and an event attribute may differ by the prefix alone.
    const place = Math.max(findName(names, field), names.indexOf(bareName(field)));
    return place < 0 && isResource ? names.indexOf(this.#resource ?? "") : place;
  }

  /** The number for each code of a column. */
  numbersFor(place: number, column: Attribute): Float64Array {
    const date = this.dates[place];
    if (date) {
      const reading = datesIn(column.texts, date.order);
      const dates = "dates" in reading ? reading.dates : column.texts.map((text) => wallTimeIn(text));
      return Float64Array.from(dates, unlessPlaceholder);
    }
    if (!this.categories[place]) return numbersOf(column).map(bounded);
    return new Float64Array(column.texts.map((text, code) => (code ? this.numberFor(place, text, ".") : Number.NaN)));
  }

  /** The number for a text: its category, or -1 for an unseen one; its value, or NaN if it has none. */
  numberFor(place: number, text: string, mark: DecimalMark): number {
    const date = this.dates[place];
    if (date) return unlessPlaceholder(wallTimeIn(text, date.order));
    return this.categories[place]?.placeOf(categoryOf(text)) ?? bounded(parseNumber(text, mark));
  }

  /** A model of format 1 passed over an abort, and took a cancellation for finished work. */
  phase(phase: number): number {
    if (!this.#isFormatOne || !givesUp(phase)) return phase;
    return phase === Phase.abort ? Phase.other : Phase.complete;
  }

  /** The time from which an event's hour and weekday follow: by the offset that was written with it, or else by `clock`. */
  wallTime(instant: number, clock: LocalClock, writtenOffset: number | undefined): number {
    return instant + (writtenOffset === undefined || this.#isFormatOne ? clock.offsetAt(instant) : writtenOffset);
  }
}

const REAL_DATES = { after: Date.UTC(1900, 0, 2), before: Date.UTC(2200, 0, 1) };

/** Systems write 1900-01-01 or 9999-12-31 for "no date". */
function unlessPlaceholder(date: number): number {
  return date > REAL_DATES.after && date < REAL_DATES.before ? date : Number.NaN;
}
