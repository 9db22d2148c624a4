import { once } from "../../core/once.ts";
import { datesIn, wallTimeIn } from "../../ingest/time/date-attributes.ts";
import { isCalendarEnd } from "../../ingest/time/stray-times.ts";
import { Phase, REWORDED } from "../../log/lifecycle.ts";
import { type Attribute, bareName, type EventLog, findAttribute, findName } from "../../log/log.ts";
import type { LocalClock } from "../../log/time-zone.ts";
import { categoryOf, type DecimalMark, numbersOf, parseNumber, standsForNoNumber } from "../../log/values.ts";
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
  readonly #dates: readonly PlannedAttribute["date"][];
  readonly #names: readonly string[];
  readonly #resource?: string;
  readonly #isFormatOne: boolean;
  readonly #numbers = new WeakMap<Attribute, Float64Array[]>();

  constructor(plan: FeaturePlan) {
    this.activities = new Vocabulary(plan.activities);
    this.categories = plan.attributes.map(({ values }) => values && new Vocabulary(values));
    this.#dates = plan.attributes.map(({ date }) => date);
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

  /** The number for each code of a column. Callers share the array. */
  numbersFor(place: number, column: Attribute): Float64Array {
    const byPlace = once(this.#numbers, column, (): Float64Array[] => []);
    byPlace[place] ??= this.#readColumn(place, column);
    return byPlace[place];
  }

  #readColumn(place: number, column: Attribute): Float64Array {
    const date = this.#dates[place];
    if (date) {
      const reading = datesIn(column.texts, date.order);
      const dates = "dates" in reading ? reading.dates : column.texts.map((text) => wallTimeIn(text));
      return Float64Array.from(dates, knownDate);
    }
    if (!this.categories[place]) return numbersOf(column).map(bounded);
    return new Float64Array(column.texts.map((text, code) => (code ? this.numberFor(place, text, ".") : Number.NaN)));
  }

  /** The number for a value that needs no reading: a category as the plan spells it, or a number where one is expected. */
  plainNumberFor(place: number, value: unknown): number | undefined {
    const categories = this.categories[place];
    if (categories) return categories.exactly(value);
    return typeof value === "number" && !this.#dates[place] ? bounded(value) : undefined;
  }

  /** The number for a text: its category, or -1 for an unseen one; its value, or NaN if it has none. */
  numberFor(place: number, text: string, mark: DecimalMark): number {
    const date = this.#dates[place];
    if (date) return knownDate(wallTimeIn(text, date.order));
    return this.categories[place]?.placeOf(categoryOf(text)) ?? bounded(parseNumber(text, mark));
  }

  /** Whether a text that gave no number is a usual gap, and no fault. Dates have too many marks for a gap to tell. */
  isGap(place: number, text: string): boolean {
    return this.#dates[place] !== undefined || standsForNoNumber(text);
  }

  /** A model of format 1 passed over an abort, and took every word outside the XES standard for finished work. */
  phase(phase: number): number {
    if (!this.#isFormatOne) return phase;
    return phase & REWORDED ? Phase.complete : phase === Phase.abort ? Phase.other : phase;
  }

  /** The time from which an event's hour and weekday follow: by the offset that was written with it, or else by `clock`. */
  wallTime(instant: number, clock: LocalClock, writtenOffset: number | undefined): number {
    return instant + (writtenOffset === undefined || this.#isFormatOne ? clock.offsetAt(instant) : writtenOffset);
  }
}

function knownDate(wall: number): number {
  return isCalendarEnd(wall) ? Number.NaN : wall;
}
