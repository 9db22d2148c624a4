import type { Breach } from "../controls/control-watch.ts";
import type { Journal } from "../journals/journal.ts";
import { raiseControlAlarm, raiseModelAlarm, type ScoredEvent } from "./alarms.ts";
import type { MonitorContext } from "./context.ts";
import type { AlarmPolicy } from "./policy.ts";
import type { Alarm, RunningCase } from "./running-case.ts";

/** An event whose row waits for its score. */
interface Waiting extends ScoredEvent {
  readonly activity: string;
  readonly streamTime: number;
  readonly day: number;
  readonly breaches?: readonly Breach[];
}

interface Listener {
  alarmed(alarm: Alarm): void;
  closed(running: RunningCase): void;
}

const MOST_WAITING = 512;

/** The events of a tracker that wait to be scored together. Settling them gives their scores and raises their alarms. */
export class WaitingEvents {
  readonly events: Waiting[] = [];
  /** How many have been raised, which numbers the next. */
  alarms = 0;
  readonly #context: MonitorContext;
  readonly #policy: AlarmPolicy;
  readonly #journal?: Journal;
  readonly #listener: Listener;

  constructor(context: MonitorContext, policy: AlarmPolicy, journal: Journal | undefined, listener: Listener) {
    this.#context = context;
    this.#policy = policy;
    this.#journal = journal;
    this.#listener = listener;
  }

  /** For the row that the scorer got last. */
  add(event: Waiting): void {
    if (this.events.push(event) >= MOST_WAITING) this.settle();
  }

  settle(): void {
    if (!this.events.length) return;
    const { scorer, drift } = this.#context;
    const scores = scorer.finish();
    for (let row = 0; row < scores.length; row++) {
      const event = this.events[row];
      const { running, result, day, breaches } = event;
      running.pending = false;
      running.score = result.score = scores[row];
      drift.noteScore(result.prefix, result.score);
      if (this.#policy.fires(running, result.score, day, !running.alarm || !!running.alarm.control))
        this.#announce(this.#modelAlarmAt(row));
      for (const breach of breaches ?? []) this.#announce(raiseControlAlarm(event, ++this.alarms, breach));
      if (running.closing && result.prefix === running.prefix) this.#listener.closed(running);
    }
    this.events.length = 0;
  }

  #modelAlarmAt(row: number): Alarm {
    const event = this.events[row];
    const { running, result, activity } = event;
    const flags = running.flags?.filter(({ position }) => position <= result.prefix) ?? [];
    const lines = (): readonly string[] => this.#journal?.eventsOf(running.id) ?? [];
    const reasons = this.#context.scorer.reasonsFor(row, result.prefix, activity, lines, flags);
    return raiseModelAlarm(event, ++this.alarms, reasons, [...new Set(flags.flatMap(({ cases }) => cases))]);
  }

  #announce(alarm: Alarm): void {
    this.#context.counts.alarms++;
    this.#listener.alarmed(alarm);
  }
}
