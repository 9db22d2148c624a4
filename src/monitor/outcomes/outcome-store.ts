import { DAY } from "../../log/time-units.ts";
import type { Alarm } from "../engine/running-case.ts";

/** What an alarm's case turned out to be. The alarm was right if it was deviant. */
export type Outcome = "deviant" | "normal";

/** It names one alarm, or all the alarms of a case. An outcome of null takes an earlier one back. */
export interface ReportedOutcome {
  readonly alarmId?: string;
  readonly case?: string;
  readonly outcome: Outcome | null;
}

export interface DayTally {
  /** Counted from 1 January 1970. */
  readonly day: number;
  readonly alarms: number;
  readonly deviant: number;
  readonly normal: number;
}

/** The id, case and day of every alarm, with its outcome. It outlasts the cases. */
export interface OutcomeStore {
  /** Stores all or none, in order, and gives the number of alarms that each named. */
  record(outcomes: readonly ReportedOutcome[]): Promise<number[]>;
  outcomesOf(alarmIds: readonly string[]): Promise<(Outcome | undefined)[]>;
  /** The days with alarms, in order. */
  days(): Promise<DayTally[]>;
}

/** The date that an alarm's time shows, or today's for a log without times. */
export function dayOf({ time }: Pick<Alarm, "time">): number {
  const date = Date.parse(time?.slice(0, 10) ?? "");
  return Math.floor((Number.isNaN(date) ? Date.now() : date) / DAY);
}
