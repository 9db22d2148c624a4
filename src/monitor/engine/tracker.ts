import { isTelling } from "../../context/flags.ts";
import { MemoryRecords, MOST_RECORDS } from "../../context/records.ts";
import { InputError } from "../../core/errors.ts";
import { Phase } from "../../log/lifecycle.ts";
import { DAY } from "../../log/time-units.ts";
import { type Model, readsInOrder } from "../../model/model.ts";
import { ControlWatch } from "../controls/control-watch.ts";
import { EventReader } from "../input/event-reader.ts";
import { NOTE_FIELD, withNote } from "../input/notes.ts";
import { recordOf } from "../input/record.ts";
import type { Journal, StreamState } from "../journals/journal.ts";
import { type Result, refused, type Scored } from "../results.ts";
import type { CaseRegistry } from "./case-registry.ts";
import type { MonitorContext } from "./context.ts";
import { AlarmPolicy } from "./policy.ts";
import { Retention } from "./retention.ts";
import { type Alarm, type CaseRecord, RunningCase } from "./running-case.ts";
import { WaitingEvents } from "./waiting-events.ts";

/** Scores the events of one stream, or of one partition of it. How its events come in batches changes no result. */
export class Tracker {
  readonly registry: CaseRegistry;
  readonly policy: AlarmPolicy;
  readonly journal?: Journal;
  /** Refuses a case that does not belong here, if not all do. */
  checkOwned?: (id: string) => void;
  /** Hears each alarm as it is raised, before `observe` returns. The webhook and the outcomes start here. */
  onAlarm?: (alarm: Alarm) => void;
  readonly #context: MonitorContext;
  readonly #retention: Retention;
  readonly #controls?: ControlWatch;
  readonly #waiting: WaitingEvents;
  readonly #records: MemoryRecords | "shared";

  /** `share` is the part of the whole stream that comes here. */
  constructor(context: MonitorContext, journal: Journal | undefined, share = 1) {
    this.#context = context;
    this.journal = journal;
    this.#records = journal?.records ?? new MemoryRecords(MOST_RECORDS);
    this.policy = new AlarmPolicy(context.options, context.model, share);
    this.#waiting = new WaitingEvents(context, this.policy, journal, {
      alarmed: (alarm) => this.onAlarm?.(alarm),
      closed: (running) => this.#retention.end(running, "closed"),
    });
    this.#retention = new Retention(context, journal, share, {
      waiting: this.#waiting.events,
      settle: () => this.#waiting.settle(),
      refresh: (running) => this.refresh(running),
    });
    this.registry = this.#retention.registry;
    this.#controls = context.controls && new ControlWatch(context.controls, context.model, journal);
  }

  get state(): StreamState {
    return {
      clock: Number.isFinite(this.#retention.clock.time) ? this.#retention.clock.time : null,
      leaper: this.#retention.clock.leaper,
      alarms: this.#waiting.alarms,
      budget: this.policy.budget,
    };
  }

  /** Carries on from what a journal kept. Features are worked out again when a case next needs them. */
  restore(state: StreamState | undefined, records: CaseRecord[]): void {
    this.#retention.clock.time = state?.clock ?? -Infinity;
    this.#retention.clock.leaper = state?.leaper;
    this.#waiting.alarms = state?.alarms ?? 0;
    this.policy.budget = state?.budget;
    for (const record of records.sort((a, b) => a.turn - b.turn))
      this.registry.add(Object.assign(new RunningCase(record.id), record));
  }

  /** One result for each event, which is an object or a line of JSON. */
  observe(events: readonly unknown[]): Result[] {
    const { counts } = this.#context;
    this.policy.use(this.#context.model);
    const results = events.map((event): Result => {
      try {
        return this.#take(event);
      } catch (error) {
        const result = refused(error);
        counts.refused++;
        return result;
      }
    });
    this.#waiting.settle();
    this.#retention.keepChanges();
    return results;
  }

  /** Whether a case that can be shown has its score from another model, or from before a restart. */
  isOutdated({ ended, alarm, generation }: RunningCase): boolean {
    return generation !== this.#context.scorer.generation && (!ended || !!alarm);
  }

  /** Brings a case's score up to date with the model. It raises no alarm. */
  refresh(running: RunningCase): void {
    if (!this.isOutdated(running) || this.registry.cases.get(running.id) !== running) return;
    this.#waiting.settle();
    // The events before a restart of the case are kept only to show its alarm.
    this.#context.scorer.replay(running, this.journal?.eventsOf(running.id).slice(-running.prefix) ?? []);
  }

  /** Refuses a model that could not read the stored events, since it would score the open cases as nonsense. */
  checkReadable(model: Model): void {
    const [line] =
      this.journal?.eventsOf((this.registry.oldest("open") ?? this.registry.oldest("finished"))?.id ?? "") ?? [];
    try {
      if (line) new EventReader(model).read(recordOf(line));
    } catch (error) {
      const cause = refused(error);
      const remedy = "Train it on a log with the same column names";
      throw new InputError(
        "model-cannot-read-events",
        `This model cannot read the events of the open cases: ${cause.error} ${remedy}.`,
        { cause },
      );
    }
  }

  /** Gives the memory of its cases back to the scorer, which lives on. */
  dispose(): void {
    for (const running of this.registry.cases.values()) this.#context.scorer.adopt(running);
    this.registry.cases.clear();
  }

  #take(given: unknown): Scored {
    const { scorer, limits, counts, drift } = this.#context;
    const { reader } = scorer;
    const record = typeof given === "string" ? recordOf(given) : given;
    reader.read(record);
    this.checkOwned?.(reader.case);
    this.#retention.moveClock(reader.event.time, reader.case);
    let running = this.#upToDate(reader.case);
    if (running?.ended === "closed") return this.#ignored(running, "closed");
    if (reader.id !== undefined && running?.earlierIds?.includes(reader.id)) return this.#ignored(running, "repeated");
    const restarted = !!running?.ended;
    if (!running || restarted) running = this.#retention.open(reader.case, running);
    if (reader.id !== undefined && !running.admits(reader.id)) return this.#ignored(running, "repeated");

    const result: Scored = { case: running.id, prefix: ++running.prefix, score: 0, alarm: false };
    if (running.time !== null && reader.event.time < running.time) {
      result.late = true;
      counts.late++;
    }
    if (restarted) result.restarted = true;
    if (running.prefix > (scorer.model.prefixes ?? 0)) result.extrapolated = true;
    counts.scored++;
    drift.noteEvent(reader, running);
    const isNoted = this.#note(reader, record as object);
    if (this.journal) {
      const line = typeof given === "string" ? given : JSON.stringify(given);
      this.journal.addEvent(running.id, isNoted ? withNote(line, reader.event.note) : line);
    }
    scorer.push(running, record);
    running.began ??= running.time;
    if (!Number.isNaN(reader.event.time)) running.offset = reader.offset || undefined;
    running.activity = reader.activity;
    const completes = reader.event.phase === Phase.complete;
    running.closing = completes && limits.closing.has(reader.activity);
    running.pending = true;
    this.#retention.heardOf(running);
    this.registry.touch(
      running,
      completes && !limits.closing.size && !!scorer.model.closing?.includes(reader.activity),
    );
    const streamTime = this.#retention.clock.time;
    const day = Math.floor(reader.wallTime(Math.max(0, streamTime)) / DAY);
    this.#waiting.add({
      running,
      result,
      activity: reader.activity,
      time: running.time,
      offset: running.offset,
      streamTime,
      day,
      breaches: this.#controls?.take(running, reader, record as object, streamTime),
    });
    return result;
  }

  /** Compares an event with the earlier cases, and says whether it must be stored with its note. */
  #note(reader: EventReader, record: object): boolean {
    if (!reader.across || this.#records === "shared") return false;
    const arrival = reader.arrivalIn(record);
    if (arrival) this.#records.advance(arrival.time);
    reader.event.note = arrival && reader.across.take(this.#records, arrival);
    return isTelling(reader.event.note) || NOTE_FIELD in record;
  }

  /** A case as it would stand if each event had been settled at once. */
  #upToDate(id: string): RunningCase | undefined {
    const { cases } = this.registry;
    const running = cases.get(id);
    if (!running) return undefined;
    this.refresh(running);
    const mayChange = running.ended
      ? this.#retention.isCrowded()
      : running.pending && (running.closing || readsInOrder(this.#context.model));
    if (mayChange) this.#waiting.settle();
    return cases.get(id);
  }

  #ignored(running: RunningCase, why: "repeated" | "closed"): Scored {
    if (running.pending) this.#waiting.settle();
    this.#context.counts[why]++;
    return {
      case: running.id,
      prefix: running.prefix,
      score: running.score,
      alarm: false,
      alarmId: running.alarm?.id,
      ignored: why,
    };
  }
}
