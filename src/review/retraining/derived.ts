import { adoptContexts, knownContexts, type LogContext } from "../../context/log-context.ts";
import { adoptCompleteness, type Completeness, completenessOf } from "../../log/completeness/completeness.ts";
import type { EventLog } from "../../log/log.ts";

/** What even one case needs of the whole log. It takes seconds to work out, so one thread does that for the others. */
export interface Derived {
  readonly completeness: Completeness;
  readonly contexts: ReadonlyMap<string, LogContext>;
}

export function derivedFrom(log: EventLog): Derived {
  return { completeness: completenessOf(log), contexts: new Map(knownContexts(log)) };
}

export function adoptDerived(log: EventLog, derived: Derived | undefined): void {
  if (!derived) return;
  adoptCompleteness(log, derived.completeness);
  adoptContexts(log, derived.contexts);
}
