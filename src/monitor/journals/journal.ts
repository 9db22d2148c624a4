import type { MemoryRecords } from "../../context/records.ts";
import type { TallyStore } from "../controls/control-state.ts";
import type { Budget } from "../engine/policy.ts";
import type { CaseRecord } from "../engine/running-case.ts";

/** What a monitor knows of its stream as a whole. */
export interface StreamState {
  /** The latest time of any event. */
  readonly clock: number | null;
  readonly leaper?: string;
  readonly alarms: number;
  readonly budget?: Budget;
}

/** Where a monitor keeps the events of its cases, as lines of JSON. Another model, or a restart, works from those. */
export interface Journal {
  /** The windows of controls across cases, if they outlive the process. */
  readonly tallies?: TallyStore;
  eventsOf(id: string): readonly string[];
  addEvent(id: string, line: string): void;
  dropEvents(id: string): void;
  /** For a journal that outlives the process: a case that has changed, and one that is forgotten. */
  keep?(record: CaseRecord): void;
  forget?(id: string): void;
  /** The statistics across cases, if they outlive the process, or "shared" if events come with their notes. */
  readonly records?: MemoryRecords | "shared";
}

/** A copy of a line to keep. V8 would keep a whole chunk of input alive for a slice of it. */
export function detached(line: string): string {
  return ` ${line}`.slice(1);
}

export class MemoryJournal implements Journal {
  readonly #events = new Map<string, string[]>();

  eventsOf(id: string): readonly string[] {
    return this.#events.get(id) ?? [];
  }

  addEvent(id: string, line: string): void {
    const copy = detached(line);
    if (!this.#events.get(id)?.push(copy)) this.#events.set(id, [copy]);
  }

  dropEvents(id: string): void {
    this.#events.delete(id);
  }
}
