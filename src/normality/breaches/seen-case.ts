import type { RaisedFlag } from "../../context/flags.ts";

/** What is known of the events of a case: how many it has, and the activity at a position from 1, where it is known. */
export interface SeenCase {
  readonly length: number;
  /** What the earlier cases have said of it. */
  readonly flags?: readonly RaisedFlag[];
  activityAt(position: number): string | undefined;
}
