import type { Entry, Standing } from "../../rules/across/windows.ts";

/** What is stored of a case for the controls. */
export interface CaseControls {
  /** The names of those that it has broken. */
  broken?: string[];
  /** How it stood in each count or sum across cases when it came, by the tally's id. */
  standings?: Record<string, Standing<string>>;
  /** Its first events are gone, since it left memory for being idle. */
  beganEarlier?: true;
}

/** A case in the window of a count or sum across cases. */
export interface Tallied extends Entry {
  readonly tally: string;
  readonly case: string;
  readonly span: number;
  /** The time of the stream when it came. */
  readonly now: number;
}

/** Keeps the windows for a restart. */
export interface TallyStore {
  /** In the order in which they were added. */
  all(): Tallied[];
  /** Also drops those whose window has passed. */
  add(tallied: Tallied): void;
}
