import type { Trace } from "../rule.ts";
import type { Entry, Standing } from "./windows.ts";

/** The part of a rule that counts or sums across cases, as those who run the rule see it. */
export interface CaseTally {
  /** In milliseconds; Infinity for the whole log. */
  readonly span: number;
  readonly passes: (total: number) => boolean;
  /** By default worked out from the whole log. A monitor puts in what it keeps. */
  standingOf: (caseIndex: number) => Standing<unknown> | undefined;
  entryOf(trace: Trace): Entry | undefined;
}
