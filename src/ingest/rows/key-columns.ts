// Which columns of a table hold the case and the activity, where the user has not said so.
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { listed } from "../../core/words.ts";
import { holdsTransitions } from "../columns/lifecycle-column.ts";
import { isIdName, likeliestActivity, likeliestCase } from "../table/column-guesses.ts";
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
  refuseObjectLists(table);
  // SAP's client, which stands first, is the same in every row.
  const isConstant = (column: number): boolean => new Set(values(column)).size === 1;
  const varied = candidates.filter((column) => !isConstant(column));
  const hasSteps = (column: number): boolean =>
    activity === undefined
      ? likeliestActivity(candidates, column, rows) !== undefined
      : !keepsToOneActivity(table, column, activity);
  const likeliest = (columns: readonly number[]): number | undefined => {
    for (const left = new Set(columns); ; ) {
      const best = likeliestCase([...left], names, values);
      if (best === undefined || hasSteps(best)) return best;
      left.delete(best);
    }
  };
  const first = likeliest(candidates);
  const isClient = first !== undefined && isConstant(first) && !isIdName(names[first]);
  return table.guessed("case", (isClient ? likeliest(varied) : undefined) ?? first);
}

/** Events that list their objects, or stand once for each, have no one case that could be guessed. */
function refuseObjectLists({ names, values, all, settings: { file } }: FreeColumns): void {
  const isList = (column: number): boolean =>
    values(column).length > 0 && values(column).every((cell) => /^(\[[^{]*\]|\{[^:]*\}|set\(\)|nan)$/.test(cell));
  const lists = all.filter(isList);
  const columns = (lists.length > 1 ? lists : all.filter((at) => /^ocel.oid$/i.test(names[at]))).map((at) => names[at]);
  if (!columns.length) return;
  const remedy = said`Name the case column with ${option("caseColumn")}, or save the log as OCEL 2.0 and give ${option("objectType")}.`;
  throw new InputError(
    "column-not-found",
    said`${file} seems to be object-centric, since it has objects in ${listed(columns)}. ${remedy}`,
    { file, role: "case", columns: names },
  );
}
