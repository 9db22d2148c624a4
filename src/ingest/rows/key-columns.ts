// Which columns of a table hold the case and the activity, where the user has not said so.
import { holdsTransitions } from "../columns/attribute-types.ts";
import { likeliestActivity, likeliestCase } from "../table/column-guesses.ts";
import { looksLikeDate } from "../time/timestamps.ts";
import type { FreeColumns } from "./free-columns.ts";

/** The free columns that could hold the case or the activity. */
export function keyCandidates(table: FreeColumns): number[] {
  const [resource] = table.named("resource");
  return table.all.filter((column) => {
    const cells = table.values(column);
    if (cells.length < Math.floor(0.99 * table.rows.length) || column === resource) return false;
    // Many an id has the digits of a date.
    const dates = cells.filter((cell) => /\D/.test(cell) && looksLikeDate(cell));
    return dates.length <= cells.length / 2 && !holdsTransitions(cells);
  });
}

/** Whether each value of a column goes with one activity of several, as the id of an execution does. */
function keepsToOneActivity({ rows, values }: FreeColumns, column: number, activity: number): boolean {
  const pairs = new Set(rows.map((row) => `${row[column] ?? ""}\n${row[activity]}`));
  return new Set(values(activity)).size > 1 && pairs.size === new Set(rows.map((row) => row[column] ?? "")).size;
}

/** A name such as "event type" may also stand above start and complete. */
export function namedActivity(table: FreeColumns): number | undefined {
  const isLifecycle = (column: number): boolean =>
    !/activit|concept/i.test(table.names[column]) && holdsTransitions(table.values(column));
  return table.named("activity").find((column) => !isLifecycle(column));
}

/** An "instance" may be a case, or one execution with its start and its complete. */
export function namedCase(table: FreeColumns, activity = namedActivity(table)): number | undefined {
  const isExecution = (column: number): boolean =>
    /^instance/i.test(table.names[column]) &&
    activity !== undefined &&
    table.all.some((other) => holdsTransitions(table.values(other))) &&
    keepsToOneActivity(table, column, activity);
  return table.named("case").find((column) => !isExecution(column));
}

/** The likeliest id under which the activity changes. */
export function guessedCase(table: FreeColumns, activity: number | undefined): number | undefined {
  const { names, rows, values } = table;
  const candidates = keyCandidates(table);
  const hasSteps = (column: number): boolean =>
    activity === undefined
      ? likeliestActivity(candidates, column, rows) !== undefined
      : !keepsToOneActivity(table, column, activity);
  for (const left = new Set(candidates); ; ) {
    const best = likeliestCase([...left], names, values);
    if (best === undefined || hasSteps(best)) return table.guessed("case", best);
    left.delete(best);
  }
}
