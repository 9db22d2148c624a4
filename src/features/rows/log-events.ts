import { contextOf, type LogContext, type NotedLog } from "../../context/log-context.ts";
import { contextColumns } from "../../context/settings.ts";
import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import { listed } from "../../core/words.ts";
import { strayTextNotice } from "../../ingest/columns/attribute-types.ts";
import { matcherOf } from "../../log/column-names.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
import type { Feature } from "../feature.ts";
import type { FeaturePlan } from "../plan.ts";
import { EncodedEvent } from "../state/case-state.ts";
import { EventCoding } from "./event-coding.ts";

/** An attribute of the log, and the number that each of its codes has in the plan. */
interface Source {
  readonly place: number;
  readonly codes: Int32Array;
  readonly numberOf: Float64Array;
}

function readSources(sources: readonly Source[], index: number, values: Float64Array): void {
  for (let at = 0; at < sources.length; at++) {
    const { place, codes, numberOf } = sources[at];
    values[place] = numberOf[codes[index]];
  }
}

/** Training and scoring read a log several times under one plan. */
const codings = new WeakMap<FeaturePlan, EventCoding>();

/** Reads the events of one log in the numbers of a plan, which may come from another log. */
export class LogEvents {
  readonly event: EncodedEvent;
  readonly notices: Message[] = [];
  /** Whether case attributes can arrive with events, as well as at the start of a case. */
  readonly describesLate: boolean;
  readonly #log: NotedLog;
  readonly #coding: EventCoding;
  readonly #activityOf: Int32Array;
  readonly #perCase: Source[] = [];
  readonly #perEvent: Source[] = [];
  readonly #people?: Attribute;
  readonly #context?: LogContext;

  constructor(log: EventLog, plan: FeaturePlan, features: readonly Feature[] = []) {
    this.#log = log;
    const coding = once(codings, plan, () => new EventCoding(plan));
    this.#coding = coding;
    this.event = new EncodedEvent(plan.attributes.length);
    this.#activityOf = Int32Array.from(log.activity.texts, (text) => coding.activities.placeOf(text));
    this.#people = coding.columnOf(log, plan.resource);
    let describesLate = false;
    for (const [place, planned] of plan.attributes.entries()) {
      const attribute = coding.columnOf(log, planned.name);
      if (!attribute) continue;
      const source = { place, codes: attribute.codes, numberOf: coding.numbersFor(place, attribute) };
      (attribute.perCase ? this.#perCase : this.#perEvent).push(source);
      describesLate ||= planned.level === "case" && !attribute.perCase;
      if (!planned.values && !planned.date && attribute.type !== "number")
        this.notices.push(...strayTextNotice(attribute));
    }
    this.describesLate = describesLate;
    this.#reportMissing(plan, features);
    this.#context = plan.context && contextOf(log, plan.context);
  }

  /** Fills `event` with what is known of a case before its first event. */
  openCase(caseIndex: number): void {
    const { values } = this.event;
    for (let place = 0; place < values.length; place++) values[place] = Number.NaN;
    readSources(this.#perCase, caseIndex, values);
    this.event.person = this.#people?.perCase ? this.#people.codes[caseIndex] : 0;
  }

  /** Fills `event` with the event at `index` in the log, which belongs to the case that was opened last. */
  read(index: number): void {
    const { event } = this;
    const log = this.#log;
    event.activityKey = log.activity.codes[index];
    event.activity = this.#activityOf[event.activityKey];
    event.time = log.time[index];
    event.wallTime = this.#coding.wallTime(event.time, log.localClock, log.offsets?.[index]);
    if (log.phase) event.phase = this.#coding.phase(log.phase[index]);
    if (log.began) event.began = log.began[index];
    if (this.#context) event.note = this.#context.notes[this.#context.codes[index]];
    if (this.#people && !this.#people.perCase) event.person = this.#people.codes[index];
    this.readValues(index);
  }

  /** The same for its attributes alone. */
  readValues(index: number): void {
    readSources(this.#perEvent, index, this.event.values);
  }

  /** An XES file, an object-centric log or a list of objects lacks an attribute when no event has it yet; a table lacks a column only by mistake. */
  #reportMissing(plan: FeaturePlan, features: readonly Feature[]): void {
    const log = this.#log;
    if (!log.time.length) return;
    const wanted = [
      ...new Set([
        ...plan.attributes.map(({ name }) => name),
        ...features.flatMap(({ attribute }) => attribute ?? []),
        ...(log.context ? [] : contextColumns(plan.context)),
      ]),
    ];
    const empty = wanted.filter((name) => this.#coding.columnOf(log, name)?.type === "empty");
    if (empty.length)
      this.notices.push(
        message("empty-columns", `The model reads columns that are empty in this log: ${listed(empty)}.`, {
          columns: empty,
        }),
      );
    const missing = wanted.filter((name) => !this.#coding.columnOf(log, name));
    if (plan.time !== undefined && log.layout.timeColumn === undefined) missing.push(plan.time);
    if (plan.start !== undefined && !log.began && !log.phase) missing.push(plan.start);
    if (!missing.length) return;
    const isIgnored = matcherOf(log.layout.ignore);
    const unexpected = ["xes", "ocel", "objects"].includes(log.layout.format)
      ? []
      : missing.filter((name) => !isIgnored(name));
    if (unexpected.length) {
      const problem = `${log.name} lacks columns that the model was trained on: ${listed(unexpected, 20)}`;
      throw new InputError(
        "missing-columns",
        said`${problem}. Add them, or score without them by naming them with ${option("ignore")}.`,
        { log: log.name, columns: unexpected },
      );
    }
    this.notices.push(
      message("absent-columns", `The model also reads attributes that this log does not give: ${listed(missing)}.`, {
        columns: missing,
      }),
    );
  }
}
