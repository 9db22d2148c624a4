import { InputError, messageOf } from "../../core/errors.ts";
import { counted, quoted } from "../../core/words.ts";
import { Phase } from "../../log/lifecycle.ts";
import { isoText } from "../../log/offsets.ts";
import { DAY } from "../../log/time-units.ts";
import { type Model, readsInOrder } from "../../model/model.ts";
import { checksum } from "../../model/model-file.ts";
import { EventReader, recordOf } from "../input/event-reader.ts";
import type { Result, Scored } from "../results.ts";
import { CaseRegistry } from "./case-registry.ts";
import type { MonitorContext } from "./context.ts";
import type { Journal, StreamState } from "./journal.ts";
import { AlarmPolicy } from "./policy.ts";
import { type CaseRecord, RunningCase } from "./running-case.ts";
import { StreamClock } from "./stream-clock.ts";

/** An event whose row waits for its score. */
interface Waiting {
  readonly own: RunningCase;
  readonly result: Scored;
  readonly time: number | null;
  readonly offset?: number;
  readonly day: number;
}

const LIVE = ["open", "finished"] as const;
const ENDED = ["ended", "alarmed"] as const;
const MOST_WAITING = 512;
/** A service remembers an ended case for this much real time too, so that a backfill of years can be sent again. */
const TIME_TO_RESEND = DAY;

/** Follows the cases of one stream, or of one partition of it. How its events come in batches changes no result. */
export class Tracker {
  readonly registry = new CaseRegistry();
  readonly policy: AlarmPolicy;
  readonly journal?: Journal;
  /** Refuses a case that does not belong here, if not all do. */
  checkOwned?: (id: string) => void;
  readonly #station: MonitorContext;
  readonly #maxCases: number;
  readonly #waiting: Waiting[] = [];
  readonly #changed = new Set<RunningCase>();
  readonly #clock = new StreamClock();
  /** The clock at the first of the events that wait. */
  #waitingSince = 0;
  #alarms = 0;

  /** `share` is the part of the whole stream that comes here. */
  constructor(station: MonitorContext, journal: Journal | undefined, share = 1) {
    this.#station = station;
    this.journal = journal;
    this.policy = new AlarmPolicy(station.options, station.model, share);
    this.#maxCases = Math.ceil(station.limits.maxCases * share);
  }

  get state(): StreamState {
    return {
      clock: Number.isFinite(this.#clock.time) ? this.#clock.time : null,
      leaper: this.#clock.leaper,
      alarms: this.#alarms,
      budget: this.policy.budget,
    };
  }

  /** Carries on from what a journal kept. Features are worked out again when a case next needs them. */
  restore(state: StreamState | undefined, records: CaseRecord[]): void {
    this.#clock.time = state?.clock ?? -Infinity;
    this.#clock.leaper = state?.leaper;
    this.#alarms = state?.alarms ?? 0;
    this.policy.budget = state?.budget;
    for (const record of records.sort((a, b) => a.turn - b.turn))
      this.registry.add(Object.assign(new RunningCase(record.id), record));
  }

  /** One result for each event, which is an object or a line of JSON. */
  observe(events: readonly unknown[]): Result[] {
    const { counts } = this.#station;
    this.policy.use(this.#station.model);
    const results = events.map((event): Result => {
      try {
        return this.#take(event);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        counts.refused++;
        return { error: error.message };
      }
    });
    this.#settle();
    for (const own of this.#changed) this.journal?.keep?.(own);
    this.#changed.clear();
    return results;
  }

  /** Whether a case that can be shown has its score from another model, or from before a restart. */
  isOutdated({ ended, alarm, generation }: RunningCase): boolean {
    return generation !== this.#station.scorer.generation && (!ended || !!alarm);
  }

  /** Brings a case's score up to date with the model. It raises no alarm. */
  refresh(own: RunningCase): void {
    if (!this.isOutdated(own) || this.registry.cases.get(own.id) !== own) return;
    this.#settle();
    // The events before a restart of the case are kept only to show its alarm.
    this.#station.scorer.replay(own, this.journal?.eventsOf(own.id).slice(-own.prefix) ?? []);
  }

  /** Refuses a model that could not read the stored events, since it would score the open cases as nonsense. */
  checkReadable(model: Model): void {
    const [line] =
      this.journal?.eventsOf((this.registry.oldest("open") ?? this.registry.oldest("finished"))?.id ?? "") ?? [];
    try {
      if (line) new EventReader(model).read(recordOf(line));
    } catch (error) {
      const remedy = "Train it on a log with the same column names";
      throw new InputError(`This model cannot read the events of the open cases: ${messageOf(error)} ${remedy}.`);
    }
  }

  /** Gives the memory of its cases back to the scorer, which lives on. */
  dispose(): void {
    for (const own of this.registry.cases.values()) this.#station.scorer.adopt(own);
    this.registry.cases.clear();
  }

  #take(given: unknown): Scored {
    const { scorer, limits, counts, drift } = this.#station;
    const { reader } = scorer;
    const record = typeof given === "string" ? recordOf(given) : given;
    reader.read(record);
    this.checkOwned?.(reader.case);
    this.#moveClock(reader.event.time, reader.case);
    let own = this.#upToDate(reader.case);
    if (own?.ended === "closed") return this.#ignored(own, "closed");
    if (reader.id !== undefined && own?.earlierIds?.includes(reader.id)) return this.#ignored(own, "repeated");
    const restarted = !!own?.ended;
    if (!own || restarted) own = this.#open(reader.case, own);
    if (reader.id !== undefined && !own.admits(reader.id)) return this.#ignored(own, "repeated");

    const result: Scored = { case: own.id, prefix: ++own.prefix, score: 0, alarm: false };
    if (own.time !== null && reader.event.time < own.time) {
      result.late = true;
      counts.late++;
    }
    if (restarted) result.restarted = true;
    if (own.prefix > (scorer.model.prefixes ?? 0)) result.extrapolated = true;
    counts.scored++;
    drift.noteEvent(reader, own);
    this.journal?.addEvent(own.id, typeof given === "string" ? given : JSON.stringify(given));
    scorer.push(own);
    own.began ??= own.time;
    if (!Number.isNaN(reader.event.time)) own.offset = reader.offset || undefined;
    own.activity = reader.activity;
    const completes = reader.event.phase === Phase.complete;
    own.closing = completes && limits.closing.has(reader.activity);
    own.pending = true;
    this.#heardOf(own);
    this.registry.touch(own, completes && !limits.closing.size && !!scorer.model.closing?.includes(reader.activity));
    if (!this.#waiting.length) this.#waitingSince = this.#clock.time;
    const day = Math.floor(reader.clock.toWall(Math.max(0, this.#clock.time)) / DAY);
    if (this.#waiting.push({ own, result, time: own.time, offset: own.offset, day }) >= MOST_WAITING) this.#settle();
    return result;
  }

  /** A case as it would stand if each event had been settled at once. */
  #upToDate(id: string): RunningCase | undefined {
    const { cases } = this.registry;
    const own = cases.get(id);
    if (!own) return undefined;
    this.refresh(own);
    const mayChange = own.ended ? this.#isCrowded() : own.pending && (own.closing || readsInOrder(this.#station.model));
    if (mayChange) this.#settle();
    return cases.get(id);
  }

  /** Whether the closings that wait could push an ended case out of memory. */
  #isCrowded(): boolean {
    return this.registry.counts.ended + this.registry.counts.alarmed + this.#waiting.length > this.#maxCases;
  }

  /** Scores the rows that wait, raises their alarms, and ends the cases that they close. */
  #settle(): void {
    if (!this.#waiting.length) return;
    const { scorer, drift, counts } = this.#station;
    const scores = scorer.finish();
    for (let row = 0; row < scores.length; row++) {
      const { own, result, time, offset = 0, day } = this.#waiting[row];
      own.pending = false;
      own.score = result.score = scores[row];
      drift.noteScore(result.prefix, result.score);
      if (this.policy.fires(own, result.score, day, !own.alarm)) {
        const { prefix, score } = result;
        const reasons = scorer.reasonsFor(row, prefix, () => this.journal?.eventsOf(own.id) ?? []);
        const id = checksum(JSON.stringify([own.id, own.began])).slice(0, 20);
        own.alarm = {
          id,
          number: ++this.#alarms,
          case: own.id,
          prefix,
          score,
          time: time === null ? null : isoText(time, offset),
          reasons,
        };
        Object.assign(result, { alarm: true, alarmId: id, reasons });
        counts.alarms++;
      }
      if (own.closing && result.prefix === own.prefix) this.#end(own, "closed");
    }
    this.#waiting.length = 0;
  }

  #ignored(own: RunningCase, why: "repeated" | "closed"): Scored {
    if (own.pending) this.#settle();
    this.#station.counts[why]++;
    return { case: own.id, prefix: own.prefix, score: own.score, alarm: false, alarmId: own.alarm?.id, ignored: why };
  }

  /** A case that comes back after being idle starts afresh, but keeps its alarm with its events, and knows earlier ids. */
  #open(id: string, before: RunningCase | undefined): RunningCase {
    if (before) {
      this.registry.remove(before);
      this.#changed.delete(before);
    }
    // Cases that wait to be closed are not open, and must not push another out.
    if (this.registry.live >= this.#maxCases) this.#settle();
    while (this.registry.live >= this.#maxCases && this.registry.counts.finished)
      this.#end(this.registry.oldest("finished") as RunningCase, "closed");
    for (
      let oldest = this.registry.oldest("open");
      oldest && this.registry.counts.open >= this.#maxCases;
      oldest = this.registry.oldest("open")
    ) {
      if (this.#station.counts.crowdedOut++ === 0)
        this.#station.say(
          `There are ${counted(this.#station.limits.maxCases, "open case")}, so the idlest now leave. Name --closed-by, or raise --max-cases.`,
        );
      this.#end(oldest, "idle");
    }
    const own = new RunningCase(id);
    own.alarm = before?.alarm;
    own.earlierIds = before?.earlierIds;
    this.#station.scorer.adopt(own);
    this.registry.add(own);
    return own;
  }

  #end(own: RunningCase, how: "closed" | "idle"): void {
    const { registry } = this;
    if (how === "idle" || own.finished) this.refresh(own);
    this.#station.scorer.adopt(own);
    own.endEventIds(how === "idle");
    if (this.journal?.keep) own.endedAt = Date.now();
    if (!own.alarm) this.journal?.dropEvents(own.id);
    if (how === "idle" || own.finished) this.#heardOf(own);
    registry.end(own, how);
    // Alarms are the last to be forgotten for lack of room.
    if (registry.counts.ended + registry.counts.alarmed > this.#maxCases)
      this.#forget(registry.oldest("ended") ?? registry.oldest("alarmed") ?? own);
  }

  #forget(own: RunningCase): void {
    this.registry.remove(own);
    this.#changed.delete(own);
    this.journal?.dropEvents(own.id);
    this.journal?.forget?.(own.id);
  }

  #heardOf(own: RunningCase): void {
    own.seenAt = Math.max(-Number.MAX_VALUE, this.#clock.time);
    own.turn = ++this.registry.turns;
    if (this.journal?.keep) this.#changed.add(own);
  }

  #moveClock(time: number, id: string): void {
    const { leaper } = this.#clock;
    const verdict = this.#clock.judge(time, id, this.registry.turns);
    if (verdict === "doubted" && this.#station.counts.ahead++ === 0)
      this.#station.say(`Case ${quoted(id)} lies over 30 days ahead of the stream. It is scored, but moves no clock.`);
    if (verdict !== "later") return;
    const { registry } = this;
    const { idle, remember } = this.#station.limits;
    if (this.#clock.time === -Infinity) for (const own of registry.cases.values()) own.seenAt = time;
    this.#clock.time = time;
    // A case that was only ahead of the clock must not be the first to look idle.
    const ahead = leaper === undefined ? undefined : registry.cases.get(leaper);
    if (ahead?.turn === registry.turns) this.#heardOf(ahead);
    for (const shelf of LIVE) {
      if (this.#isOver(registry.oldest(shelf), idle)) this.#settle();
      while (this.#isOver(registry.oldest(shelf), idle)) this.#end(registry.oldest(shelf) as RunningCase, "idle");
    }
    if (this.#waiting.length && time - this.#waitingSince > remember) this.#settle();
    for (const shelf of ENDED) {
      if (this.#isPast(registry.oldest(shelf), remember) && this.#isCrowded()) this.#settle();
      while (this.#isPast(registry.oldest(shelf), remember)) this.#forget(registry.oldest(shelf) as RunningCase);
    }
  }

  #isPast(own: RunningCase | undefined, remember: number): boolean {
    if (!this.#isOver(own, remember)) return false;
    return own?.endedAt === undefined || Date.now() - own.endedAt >= Math.min(remember, TIME_TO_RESEND);
  }

  #isOver(own: RunningCase | undefined, span: number): boolean {
    return own !== undefined && this.#clock.time - own.seenAt > span;
  }
}
