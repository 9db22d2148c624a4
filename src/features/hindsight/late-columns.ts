import { range } from "../../core/arrays.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import { type Attribute, caseLength, type EventLog } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import type { LateColumn } from "../plan.ts";
import { foretoldBy } from "./foretelling.ts";
import { rankShift, Side } from "./markers.ts";
import { type ShownValues, shownValues } from "./shown-values.ts";
import { type SummaryReason, summaryTest } from "./summaries.ts";
import { firstOfAny, type Occurrences, sampleOf, type Traces, tracesOf } from "./traces.ts";

export interface Hindsight {
  readonly late: readonly LateColumn[];
  /** Columns that are not settled while their case runs. */
  readonly summaries: readonly { readonly column: string; readonly reason: SummaryReason }[];
}

/** Two steps go together when they share this much of their cases. */
const SAME_CASES = 0.9;
const CLEAR_SHIFT = 3.5;

/** Finds, without labels, the columns that an export shows earlier than anyone knew them. */
export function findHindsight(log: EventLog, columns: readonly Attribute[]): Hindsight {
  const found = { late: [] as LateColumn[], summaries: [] as Hindsight["summaries"][number][] };
  if (!columns.length) return found;
  // A case that began before the export may lack the very events that filled its columns.
  const { beganEarlier } = completenessOf(log);
  const cases = range(log.caseIds.length).filter((caseIndex) => caseLength(log, caseIndex) && !beganEarlier[caseIndex]);
  const traces = tracesOf(log, sampleOf(log, cases));
  const summaryOf = summaryTest(traces);
  for (const attribute of columns) {
    const shown = shownValues(traces, attribute);
    if (!shown) continue;
    const activities = foretoldBy(traces, shown);
    const summary =
      summaryOf(shown) ?? (activities && growsWith(traces, shown, activities) ? "sums up later events" : undefined);
    const column = attribute.name;
    if (summary) found.summaries.push({ column, reason: summary });
    else if (activities) found.late.push({ column, knownFrom: activities.map(({ name }) => name) });
  }
  return found;
}

/** Whether a number is larger where its activity, or one that follows it, repeats. The first then does not settle it. */
function growsWith(traces: Traces, { attribute, codes }: ShownValues, activities: readonly Occurrences[]): boolean {
  if (attribute.type !== "number") return false;
  const numbers = numbersOf(attribute);
  const sizes = Float64Array.from(codes, (code) => Math.abs(numbers[code]));
  const reachedAt = codes.map((_, at) => firstOfAny(activities, at));
  const reaching = reachedAt.filter(Boolean).length;
  return traces.activities.some(({ holders, first, count }) => {
    const both = holders.filter((at) => reachedAt[at] && first[at] >= reachedAt[at]).length;
    if (both < SAME_CASES * Math.max(reaching, holders.length)) return false;
    const sides = Uint8Array.from(count, (times) => (times > 1 ? Side.inside : times ? Side.outside : Side.aside));
    return rankShift(sizes, sides) > CLEAR_SHIFT;
  });
}
