import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { EventCoding } from "../../features/rows/event-coding.ts";
import { EncodedEvent } from "../../features/state/case-state.ts";
import { instantOf } from "../../ingest/time/time-column.ts";
import { type TimeFormat, timeFormatOf } from "../../ingest/time/time-format.ts";
import { Stamp } from "../../ingest/time/timestamps.ts";
import { Phase, phaseOf } from "../../log/lifecycle.ts";
import { OffsetDate } from "../../log/offsets.ts";
import { type LocalClock, localClock } from "../../log/time-zone.ts";
import { contextSettingsOf, type Model } from "../../model/model.ts";
import { FieldNames, Role } from "./field-names.ts";
import { exact, keyOf, MOST_ID_LENGTH, needed, textOf } from "./field-values.ts";
import { NOTE_FIELD, noteIn } from "./notes.ts";
import { SplitFields } from "./split-fields.ts";
import { type Arrival, StreamContext } from "./stream-context.ts";

const ISO_DATE = /^\d{4}-\d\d-\d\d/;

/** Reads the events of a stream in the numbers of a model's plan, as `LogEvents` does those of a log. */
export class EventReader {
  /** These describe the event that was read last. */
  readonly event: EncodedEvent;
  case = "";
  activity = "";
  id?: string;
  person = "";
  /** A field whose value could not be used, if it had one. */
  unread?: string;
  /** How far the clock of the event is ahead of UTC: by the model's zone if it has one, or else as written. An event without a time leaves it. */
  offset = 0;
  readonly names: FieldNames;
  /** Under a model that compares cases. */
  readonly across?: StreamContext;
  readonly #model: Model;
  readonly #lenient: boolean;
  readonly #zone: LocalClock;
  readonly #format: TimeFormat;
  readonly #stamp = new Stamp();
  readonly #coding: EventCoding;
  readonly #split: SplitFields;
  /** The value for each role, and how well the name of its field fits. */
  readonly #given: unknown[] = Object.values(Role).map(() => undefined);
  readonly #fits = new Uint8Array(this.#given.length);

  /** Events that were stored under another model cannot be refused any more, so a `lenient` reader takes what it can. */
  constructor(model: Model, lenient = false) {
    this.#lenient = lenient;
    const { plan, layout } = model;
    this.event = new EncodedEvent(plan.attributes.length);
    this.#zone = localClock(layout.timeZone);
    this.#format = timeFormatOf(layout);
    this.#coding = new EventCoding(plan);
    this.#split = new SplitFields(layout);
    this.names = new FieldNames(model, this.#coding, this.#split.columns);
    this.#model = model;
    const settings = contextSettingsOf(model);
    this.across = settings && new StreamContext(settings, layout.decimalMark);
  }

  /** What the record that was read last gives to compare with other cases. */
  arrivalIn(record: object): Arrival | undefined {
    return this.across?.arrivalOf(record, this.case, this.activity, this.event.time, this.person);
  }

  /** An instant on the clock of the event that was read last, by which the model reads hours and weekdays. */
  wallTime(instant: number): number {
    return this.#coding.wallTime(
      instant,
      this.#zone,
      this.#model.layout.timeZone === undefined ? this.offset : undefined,
    );
  }

  read(record: unknown): void {
    if (typeof record !== "object" || record === null || Array.isArray(record))
      throw new InputError("event-not-object", "an event must be an object with case, activity and time.");
    const { event } = this;
    const given = this.#given.fill(undefined);
    this.#fits.fill(0);
    this.#split.clear();
    event.values.fill(Number.NaN);
    this.unread = undefined;
    for (const key in record) if (key !== NOTE_FIELD) this.#take(key, (record as Record<string, unknown>)[key]);
    if (this.across) event.note = noteIn(record);

    given[Role.case] ??= this.#split.caseId();
    const { splitTime, splitStart } = this.#model.layout;
    given[Role.time] = this.#split.time(splitTime, this.#format) ?? given[Role.time];
    given[Role.start] = this.#split.time(splitStart, this.#format) ?? given[Role.start];
    this.case = this.#lenient ? textOf(given[Role.case]) : needed(given[Role.case], "case");
    this.activity = this.#lenient ? textOf(given[Role.activity]) : needed(given[Role.activity], "activity");
    const id = textOf(this.#lenient ? given[Role.id] : exact(given[Role.id], "id"));
    // A field that repeats the case's id may do so in every event, and then tells none apart.
    this.id = id === this.case ? `${id} ${this.activity} ${textOf(given[Role.time])}` : id || undefined;
    event.activity = this.#coding.activities.placeOf(this.activity);
    if (event.activity >= 0) this.activity = this.#model.plan.activities[event.activity];
    event.activityKey = event.activity < 0 ? -keyOf(this.activity) : event.activity;
    const lifecycle = textOf(given[Role.lifecycle]);
    event.phase = lifecycle ? this.#coding.phase(phaseOf(lifecycle)) : Phase.complete;
    this.person = textOf(given[Role.resource]);
    event.person = this.person ? keyOf(this.person) : 0;
    event.began = this.#instant(given[Role.start]);
    event.time = this.#instant(given[Role.time]);
    if (Number.isNaN(event.time)) event.time = event.began;
    if (Number.isNaN(event.time) && given[Role.time] !== null && this.#model.plan.time !== undefined && !this.#lenient)
      throw new InputError("missing-event-field", 'the event has no "time". Give one, or null if it is unknown.', {
        field: "time",
      });
  }

  #take(key: string, value: unknown): void {
    const { role, fit, place, part } = this.names.fieldOf(key);
    if (part >= 0) this.#split.take(part, key, value);
    if (typeof value === "object" && value !== null && !(value instanceof Date)) this.unread = key;
    if (fit > this.#fits[role]) {
      this.#given[role] = value;
      this.#fits[role] = fit;
    }
    if (place < 0) return;
    const known = this.#coding.plainNumberFor(place, value);
    const text = known === undefined ? textOf(value) : "";
    if (known !== undefined) this.event.values[place] = known;
    else if (text) this.event.values[place] = this.#numberFor(place, text);
    if (text && Number.isNaN(this.event.values[place]) && !this.#coding.isGap(place, text)) this.unread = key;
  }

  /** In the training log's spelling or, where that makes no number, in JSON's. */
  #numberFor(place: number, text: string): number {
    const number = this.#coding.numberFor(place, text, this.#model.layout.decimalMark ?? ".");
    return Number.isNaN(number) ? this.#coding.numberFor(place, text, ".") : number;
  }

  /** Also sets `offset`, if the value is a time. */
  #instant(value: unknown): number {
    const isDate = value instanceof Date && !Number.isNaN(value.getTime());
    const instant = isDate ? value.getTime() : this.#instantIn(value);
    if (Number.isNaN(instant)) return instant;
    if (this.#model.layout.timeZone !== undefined) this.offset = this.#zone.offsetAt(instant);
    else if (isDate) this.offset = value instanceof OffsetDate ? value.offset : 0;
    else this.offset = this.#stamp.offset || 0;
    return instant;
  }

  #instantIn(value: unknown): number {
    const text = textOf(value);
    if (!text) return Number.NaN;
    const { dateOrder } = this.#model.layout;
    let instant = instantOf(text, this.#stamp, this.#zone, dateOrder, this.#format);
    // A replay, and most programs, write ISO times whatever the training log had.
    if (Number.isNaN(instant) && ISO_DATE.test(text)) instant = instantOf(text, this.#stamp, this.#zone, dateOrder);
    if (Number.isNaN(instant) && !this.#lenient)
      throw new InputError(
        "unreadable-time",
        `${quoted(text)} is not a time, or could be two. Write it like 2024-03-14T15:04:05Z.`,
        { value: text.slice(0, MOST_ID_LENGTH) },
      );
    return instant;
  }
}
