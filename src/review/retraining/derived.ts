import { adoptContexts, knownContexts, type LogContext } from "../../context/log-context.ts";
import type { PlainIndex } from "../../core/tables/text-index.ts";
import { adoptCompleteness, type Completeness, completenessOf } from "../../log/completeness/completeness.ts";
import { type Attribute, casePlaces, type EventLog } from "../../log/log.ts";
import { adoptNumbers, numbersOf } from "../../log/values.ts";

/** What even one case needs of the whole log. It takes seconds to work out, so one thread does that for the others. */
export interface Derived {
  readonly completeness: Completeness;
  readonly contexts: ReadonlyMap<string, LogContext>;
  readonly places: PlainIndex;
  /** For each column of numbers. */
  readonly numbers: readonly Float64Array[];
}

function numberColumns({ attributes }: EventLog): Attribute[] {
  return attributes.filter(({ type }) => type === "number");
}

export function derivedFrom(log: EventLog): Derived {
  return {
    completeness: completenessOf(log),
    contexts: new Map(knownContexts(log)),
    places: casePlaces(log).plain,
    numbers: numberColumns(log).map(numbersOf),
  };
}

export function adoptDerived(log: EventLog, derived: Derived | undefined): void {
  if (!derived) return;
  adoptCompleteness(log, derived.completeness);
  adoptContexts(log, derived.contexts);
  casePlaces(log, derived.places);
  for (const [at, column] of numberColumns(log).entries()) adoptNumbers(column, derived.numbers[at]);
}
