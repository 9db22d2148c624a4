import { DAY } from "../../log/time-units.ts";

const LEAP = 30 * DAY;
/** Until a stream has had so many events, long gaps are no surprise. */
const YOUNG = 100;

/** The time of a stream: the latest of its events. One mistyped year must not make every case idle and every alarm old. */
export class StreamClock {
  time = -Infinity;
  /** The case whose time leapt ahead, until the next event shows whether the stream follows it. */
  leaper?: string;

  /** Whether the clock should move to an event's time, or else why not. */
  judge(time: number, id: string, eventsSoFar: number): "later" | "not later" | "doubted" {
    const { leaper } = this;
    const isLeap = time > this.time + LEAP;
    this.leaper = isLeap ? id : undefined;
    if (!isLeap) return time > this.time ? "later" : "not later";
    const isConfirmed = eventsSoFar < YOUNG || (leaper !== undefined && leaper !== id);
    if (!isConfirmed || time > Date.now() + DAY) return "doubted";
    this.leaper = undefined;
    return "later";
  }
}
