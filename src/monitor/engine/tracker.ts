import { isTelling } from "../../context/flags.ts";
import { MemoryRecords, MOST_RECORDS } from "../../context/records.ts";
import { InputError } from "../../core/errors.ts";
import { Phase } from "../../log/lifecycle.ts";
import { isoText } from "../../log/offsets.ts";
import { DAY } from "../../log/time-units.ts";
import { type Model, readsInOrder } from "../../model/model.ts";
import { checksum } from "../../model/model-file.ts";
import { type Breach, ControlWatch } from "../controls/control-watch.ts";
import { EventReader } from "../input/event-reader.ts";
import { NOTE_FIELD, withNote } from "../input/notes.ts";
import { recordOf } from "../input/record.ts";
import { type Result, refused, type Scored } from "../results.ts";
import type { CaseRegistry } from "./case-registry.ts";
import type { MonitorContext } from "./context.ts";
import type { Journal, StreamState } from "./journal.ts";
import { AlarmPolicy } from "./policy.ts";
import { Retention } from "./retention.ts";
import { type Alarm, type CaseRecord, RunningCase } from "./running-case.ts";

/** An event whose row waits for its score. */
interface Waiting {
  readonly running: RunningCase;
  readonly result: Scored;
  readonly activity: string;
  readonly time: number | null;
  readonly offset?: number;
  readonly streamTime: number;
  readonly day: number;
  readonly breaches?: readonly Breach[];
}

const MOST_WAITING = 512;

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
  readonly #waiting: Waiting[] = [];
  readonly #records: MemoryRecords | "shared";
  #alarms = 0;

  /** `share` is the part of the whole stream that comes here. */
  constructor(context: MonitorContext, journal: Journal | undefined, share = 1) {
    this.#context = context;
    this.journal = journal;
    this.#records = journal?.records ?? new MemoryRecords(MOST_RECORDS);
    this.policy = new AlarmPolicy(context.options, context.model, share);
    this.#retention = new Retention(context, journal, share, {
      waiting: this.#waiting,
      settle: () => this.#settle(),
      refresh: (running) => this.refresh(running),
    });
    this.registry = this.#retention.registry;
    this.#controls = context.controls && new ControlWatch(context.controls, context.model, journal);
  }

  get state(): StreamState {
    return {
      clock: Number.isFinite(this.#retention.clock.time) ? this.#retention.clock.time : null,
      leaper: this.#retention.clock.leaper,
      alarms: this.#alarms,
      budget: this.policy.budget,
    };
  }

  /** Carries on from what a journal kept. Features are worked out again when a case next needs them. */
  restore(state: StreamState | undefined, records: CaseRecord[]): void {
    this.#retention.clock.time = state?.clock ?? -Infinity;
    this.#retention.clock.leaper = state?.leaper;
    this.#alarms = state?.alarms ?? 0;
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
    this.#settle();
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
    this.#settle();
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
    this.#waiting.push({
      running,
      result,
      activity: reader.activity,
      time: running.time,
      offset: running.offset,
      streamTime,
      day,
      breaches: this.#controls?.take(running, reader, record as object, streamTime),
    });
    if (this.#waiting.length >= MOST_WAITING) this.#settle();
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
    if (mayChange) this.#settle();
    return cases.get(id);
  }

  /** Scores the rows that wait, raises their alarms, and ends the cases that they close. */
  #settle(): void {
    if (!this.#waiting.length) return;
    const { scorer, drift, counts } = this.#context;
    const scores = scorer.finish();
    for (let row = 0; row < scores.length; row++) {
      const { running, result, activity, time, offset = 0, day } = this.#waiting[row];
      running.pending = false;
      running.score = result.score = scores[row];
      drift.noteScore(result.prefix, result.score);
      if (this.policy.fires(running, result.score, day, !running.alarm || !!running.alarm.control)) {
        const { prefix, score } = result;
        const flags = running.flags?.filter(({ position }) => position <= prefix) ?? [];
        const related = [...new Set(flags.flatMap(({ cases }) => cases))];
        const links = related.length ? { relatedCases: related } : {};
        const reasons = scorer.reasonsFor(row, prefix, activity, () => this.journal?.eventsOf(running.id) ?? [], flags);
        const id = checksum(JSON.stringify([running.id, running.began])).slice(0, 20);
        running.alarm = {
          id,
          number: ++this.#alarms,
          case: running.id,
          prefix,
          score,
          time: time === null ? null : isoText(time, offset),
          reasons,
          ...links,
        };
        Object.assign(result, { alarm: true, alarmId: id, reasons }, links);
        counts.alarms++;
        this.onAlarm?.(running.alarm);
      }
      this.#raiseBreaches(this.#waiting[row]);
      if (running.closing && result.prefix === running.prefix) this.#retention.end(running, "closed");
    }
    this.#waiting.length = 0;
  }

  /** Each broken control is an alarm of its own. The case shows the model's alarm if it has one, and else its first. */
  #raiseBreaches({ running, result, time, offset = 0, breaches }: Waiting): void {
    for (const { control, reason, related } of breaches ?? []) {
      const alarm: Alarm = {
        id: checksum(JSON.stringify([running.id, running.began, control])).slice(0, 20),
        number: ++this.#alarms,
        case: running.id,
        prefix: result.prefix,
        score: result.score,
        time: time === null ? null : isoText(time, offset),
        reasons: [reason],
        control,
        ...(related.length ? { relatedCases: related } : {}),
      };
      running.alarm ??= alarm;
      running.controlAlarms = [...(running.controlAlarms ?? []), alarm];
      result.alarm = true;
      result.alarmId ??= alarm.id;
      result.reasons = [...(result.reasons ?? []), reason];
      if (related.length) result.relatedCases = [...new Set([...(result.relatedCases ?? []), ...related])];
      result.controls = [...(result.controls ?? []), control];
      this.#context.counts.alarms++;
      this.onAlarm?.(alarm);
    }
  }

  #ignored(running: RunningCase, why: "repeated" | "closed"): Scored {
    if (running.pending) this.#settle();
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
