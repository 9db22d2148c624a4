import { message, option, said } from "../../core/messages.ts";
import { counted, quoted } from "../../core/words.ts";
import { DAY } from "../../log/time-units.ts";
import type { Journal } from "../journals/journal.ts";
import { CaseRegistry } from "./case-registry.ts";
import type { MonitorContext } from "./context.ts";
import { RunningCase } from "./running-case.ts";
import { StreamClock } from "./stream-clock.ts";

/** Events are scored in batches, and a case must have its scores before it ends or is forgotten. */
interface Scoring {
  /** The events that wait for their scores, each with the stream's time when it came. */
  readonly waiting: readonly { readonly streamTime: number }[];
  settle(): void;
  refresh(running: RunningCase): void;
}

const LIVE = ["open", "finished"] as const;
const ENDED = ["ended", "alarmed"] as const;
/** A service remembers an ended case for this much real time too, so that a backfill of years can be sent again. */
const TIME_TO_RESEND = DAY;

/** Decides how long a tracker keeps each case: it opens them, ends the idle and the surplus ones, and forgets the old. */
export class Retention {
  readonly registry = new CaseRegistry();
  readonly clock = new StreamClock();
  readonly #context: MonitorContext;
  readonly #journal?: Journal;
  readonly #maxCases: number;
  readonly #scoring: Scoring;
  readonly #changed = new Set<RunningCase>();

  constructor(context: MonitorContext, journal: Journal | undefined, share: number, scoring: Scoring) {
    this.#context = context;
    this.#journal = journal;
    this.#maxCases = Math.ceil(context.limits.maxCases * share);
    this.#scoring = scoring;
  }

  /** Hands the journal the cases that have changed since the last call. */
  keepChanges(): void {
    for (const running of this.#changed) this.#journal?.keep?.(running);
    this.#changed.clear();
  }

  /** Whether the closings that wait could push an ended case out of memory. */
  isCrowded(): boolean {
    return this.registry.counts.ended + this.registry.counts.alarmed + this.#scoring.waiting.length > this.#maxCases;
  }

  /** A case that comes back after being idle starts afresh, but keeps its alarm with its events, and knows earlier ids. */
  open(id: string, before: RunningCase | undefined): RunningCase {
    if (before) {
      this.registry.remove(before);
      this.#changed.delete(before);
    }
    // Cases that wait to be closed are not open, and must not push another out.
    if (this.registry.live >= this.#maxCases) this.#scoring.settle();
    while (this.registry.live >= this.#maxCases && this.registry.counts.finished)
      this.end(this.registry.oldest("finished") as RunningCase, "closed");
    for (
      let oldest = this.registry.oldest("open");
      oldest && this.registry.counts.open >= this.#maxCases;
      oldest = this.registry.oldest("open")
    ) {
      if (this.#context.counts.crowdedOut++ === 0)
        this.#context.notify(
          message(
            "case-limit-reached",
            said`There are ${counted(this.#context.limits.maxCases, "open case")}, so the idlest now leave. Name ${option("closedBy")}, or raise ${option("maxCases")}.`,
            { maxCases: this.#context.limits.maxCases },
          ),
        );
      this.end(oldest, "idle");
    }
    const running = new RunningCase(id);
    running.alarm = before?.alarm;
    running.controlAlarms = before?.controlAlarms;
    if (before && this.#context.controls) running.controls = { ...before.controls, beganEarlier: true };
    running.earlierIds = before?.earlierIds;
    this.#context.scorer.adopt(running);
    this.registry.add(running);
    return running;
  }

  end(running: RunningCase, how: "closed" | "idle"): void {
    const { registry } = this;
    if (how === "idle" || running.finished) this.#scoring.refresh(running);
    this.#context.scorer.adopt(running);
    running.endEventIds(how === "idle");
    if (this.#journal?.keep) running.endedAt = Date.now();
    if (!running.alarm) this.#journal?.dropEvents(running.id);
    if (how === "idle" || running.finished) this.heardOf(running);
    registry.end(running, how);
    // Alarms are the last to be forgotten for lack of room.
    if (registry.counts.ended + registry.counts.alarmed > this.#maxCases)
      this.#forget(registry.oldest("ended") ?? registry.oldest("alarmed") ?? running);
  }

  #forget(running: RunningCase): void {
    this.registry.remove(running);
    this.#changed.delete(running);
    this.#journal?.dropEvents(running.id);
    this.#journal?.forget?.(running.id);
  }

  /** Makes a case the one that was heard of last. */
  heardOf(running: RunningCase): void {
    running.seenAt = Math.max(-Number.MAX_VALUE, this.clock.time);
    running.turn = ++this.registry.turns;
    if (this.#journal?.keep) this.#changed.add(running);
  }

  /** Takes the time of an event of case `id`, and ends or forgets the cases that it leaves behind. */
  moveClock(time: number, id: string): void {
    const { leaper } = this.clock;
    const verdict = this.clock.judge(time, id, this.registry.turns);
    if (verdict === "doubted" && this.#context.counts.ahead++ === 0)
      this.#context.notify(
        message(
          "case-ahead-of-stream",
          `Case ${quoted(id)} lies over 30 days ahead of the stream. It is scored, but moves no clock.`,
          { case: id, time },
        ),
      );
    if (verdict !== "later") return;
    const { registry } = this;
    const { idle, remember } = this.#context.limits;
    if (this.clock.time === -Infinity) for (const running of registry.cases.values()) running.seenAt = time;
    this.clock.time = time;
    // A case that was only ahead of the clock must not be the first to look idle.
    const ahead = leaper === undefined ? undefined : registry.cases.get(leaper);
    if (ahead?.turn === registry.turns) this.heardOf(ahead);
    for (const status of LIVE) {
      if (this.#isOver(registry.oldest(status), idle)) this.#scoring.settle();
      while (this.#isOver(registry.oldest(status), idle)) this.end(registry.oldest(status) as RunningCase, "idle");
    }
    if (this.#scoring.waiting.length && time - this.#scoring.waiting[0].streamTime > remember) this.#scoring.settle();
    for (const status of ENDED) {
      if (this.#isPast(registry.oldest(status), remember) && this.isCrowded()) this.#scoring.settle();
      while (this.#isPast(registry.oldest(status), remember)) this.#forget(registry.oldest(status) as RunningCase);
    }
  }

  #isPast(running: RunningCase | undefined, remember: number): boolean {
    if (!this.#isOver(running, remember)) return false;
    return running?.endedAt === undefined || Date.now() - running.endedAt >= Math.min(remember, TIME_TO_RESEND);
  }

  #isOver(running: RunningCase | undefined, span: number): boolean {
    return running !== undefined && this.clock.time - running.seenAt > span;
  }
}
