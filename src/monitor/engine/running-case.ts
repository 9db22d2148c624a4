import type { RaisedFlag } from "../../context/flags.ts";
import type { CaseState } from "../../features/state/case-state.ts";
import { NO_BOX } from "../../features/state/packed-states.ts";
import type { Executions } from "../../log/lifecycle.ts";
import type { CaseControls } from "../controls/control-state.ts";
import type { ScoreHistory } from "./policy.ts";

export interface Alarm {
  /** Follows from the case's id and its first time, so it is the same on any machine and after any restart. */
  readonly id: string;
  /** Counts up within one monitor or partition. */
  readonly number: number;
  readonly case: string;
  /** The name of the broken control, unless the model raised the alarm. */
  readonly control?: string;
  readonly prefix: number;
  readonly score: number;
  readonly time: string | null;
  readonly reasons: readonly string[];
  /** The earlier cases that this one repeats or is otherwise tied to, if there are any. */
  readonly relatedCases?: readonly string[];
}

/** What is stored of a case beside its events. */
export interface CaseRecord extends ScoreHistory {
  readonly id: string;
  prefix: number;
  score: number;
  activity: string;
  /** The times of its first and latest events, and of the stream when it was last heard of or ended. */
  began: number | null;
  time: number | null;
  seenAt: number;
  /** How far the clock of its latest event is ahead of UTC, if at all. */
  offset?: number;
  /** Counts up with each event, which orders the cases where times cannot. */
  turn: number;
  alarm?: Alarm;
  controlAlarms?: readonly Alarm[];
  controls?: CaseControls;
  /** Its latest activity usually closes a case. It is off the list, but keeps its features in case more follows. */
  finished?: true;
  ended?: "closed" | "idle";
  /** In a service, the real time at which it ended. */
  endedAt?: number;
  /** The ids of its events before it last left for being idle. */
  earlierIds?: readonly string[];
}

/** The model's alarm of a case, and one for each control that it broke. */
export function alarmsOf({ alarm, controlAlarms = [] }: CaseRecord): Alarm[] {
  return [...(alarm && !alarm.control ? [alarm] : []), ...controlAlarms];
}

/** A case that the monitor knows, and its place in a list from the one heard of longest ago to the latest. */
export class RunningCase implements CaseRecord {
  readonly id: string;
  prefix = 0;
  score = 0;
  activity = "";
  began: number | null = null;
  time: number | null = null;
  seenAt = 0;
  offset?: number = undefined;
  turn = 0;
  peak = 0;
  recent?: number[] = undefined;
  alarm?: Alarm = undefined;
  controlAlarms?: readonly Alarm[] = undefined;
  controls?: CaseControls = undefined;
  finished?: true = undefined;
  ended?: "closed" | "idle" = undefined;
  endedAt?: number = undefined;
  earlierIds?: readonly string[] = undefined;

  /** Its features under the model of `generation`: packed or, once that would take long, in a state of its own. */
  generation = -1;
  box = NO_BOX;
  historyBox = NO_BOX;
  state?: CaseState = undefined;
  executions?: Executions = undefined;
  memory?: Float32Array = undefined;
  flags?: readonly RaisedFlag[] = undefined;
  /** Whether its latest event still waits for its score, and whether that event closes it. */
  pending = false;
  closing = false;
  older: RunningCase = this;
  newer: RunningCase = this;
  #eventIds?: string[] | Set<string>;

  constructor(id: string) {
    this.id = id;
  }

  /** Notes an event's id, and says whether it is new. */
  admits(id: string): boolean {
    const ids = this.#eventIds ?? [];
    if (ids instanceof Set) return ids.size < ids.add(id).size;
    if (ids.includes(id)) return false;
    // For a few ids, an array of just their length is far smaller than a set.
    this.#eventIds = ids.length < 24 ? ids.concat(id) : new Set([...ids, id]);
    return true;
  }

  /** A closed case takes no event anyway, so only one that `mayReturn` needs to know them. */
  endEventIds(mayReturn: boolean): void {
    if (!mayReturn) this.earlierIds = undefined;
    else if (this.#eventIds) this.earlierIds = [...(this.earlierIds ?? []), ...this.#eventIds];
    this.#eventIds = undefined;
  }

  /** Moves to the latest place of the ring that `anchor` closes, or out of any ring. */
  moveTo(anchor: RunningCase | undefined): void {
    this.older.newer = this.newer;
    this.newer.older = this.older;
    this.older = anchor?.older ?? this;
    this.newer = anchor ?? this;
    this.older.newer = this.newer.older = this;
  }

  toJSON(): CaseRecord {
    return {
      id: this.id,
      prefix: this.prefix,
      score: this.score,
      activity: this.activity,
      began: this.began,
      time: this.time,
      offset: this.offset,
      seenAt: this.seenAt,
      turn: this.turn,
      peak: this.peak,
      recent: this.recent,
      finished: this.finished,
      alarm: this.alarm,
      controlAlarms: this.controlAlarms,
      controls: this.controls,
      ended: this.ended,
      endedAt: this.endedAt,
      earlierIds: this.earlierIds,
    };
  }
}
