import { InputError, NotFound } from "../../core/errors.ts";
import { quoted, thousands } from "../../core/words.ts";
import type { OutcomeStore, ReportedOutcome } from "./outcome-store.ts";
import { MOST_OUTCOMES, type OutcomeReceipt, reportedOutcome } from "./schemas.ts";

/**
 * Stores one outcome or a list of them. A list may hold cases that raised no alarm, such as all that were closed
 * today, so only a single outcome is refused for that.
 */
export async function recordOutcomes(store: OutcomeStore, given: unknown): Promise<OutcomeReceipt> {
  const isList = Array.isArray(given);
  if (isList && given.length > MOST_OUTCOMES)
    throw new InputError("too-many-outcomes", `Send at most ${thousands(MOST_OUTCOMES)} outcomes at once.`, {
      most: MOST_OUTCOMES,
    });
  const outcomes = isList
    ? Array.from(given, (one, at) => checked(one, `Outcome ${at + 1}`))
    : [checked(given, "The outcome")];
  const counts = await store.record(outcomes);
  const unknown = outcomes.filter((_, at) => !counts[at]);
  if (isList || !unknown.length) return { recorded: outcomes.length - unknown.length, unknown };
  const [{ alarmId, case: id = "" }] = unknown;
  const sought = alarmId === undefined ? `of case ${quoted(id)}` : `with the id ${quoted(alarmId)}`;
  throw new NotFound("unknown-alarm", `This monitor has raised no alarm ${sought}.`, {
    alarmId,
    case: id || undefined,
  });
}

function checked(given: unknown, place: string): ReportedOutcome {
  const { data, error } = reportedOutcome.safeParse(given);
  if (data) return { ...data, case: data.case?.toString() };
  const [{ path, message }] = error.issues;
  const field = path.join(".");
  throw new InputError(
    "bad-outcome",
    `${place}: ${field && `${field} `}${message}. An outcome looks like {"case":"PO-117","outcome":"deviant"}.`,
    { field },
  );
}
