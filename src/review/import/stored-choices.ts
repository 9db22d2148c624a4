import { findContext } from "../../context/find-settings.ts";
import { InputError } from "../../core/errors.ts";
import { chosenAmounts } from "../../log/amounts.ts";
import type { EventLog } from "../../log/log.ts";
import { statedColumns, statementsFor } from "../../training/columns/column-use.ts";
import type { ReadChoices } from "./import-schemas.ts";

const ROLES = ["partyColumn", "referenceColumn", "valueColumn"] as const;

/** The choices that training and findings go by, as against those for reading a file. */
export type AnalysisChoices = Pick<ReadChoices, "keep" | "knownFrom" | "closedBy" | (typeof ROLES)[number]>;

/** Refuses a choice that names a column which the log lacks, or which cannot serve. */
export function checkChoices(log: EventLog, choices: AnalysisChoices): void {
  statedColumns(log, choices.knownFrom ?? []);
  if (choices.valueColumn !== undefined) chosenAmounts(log, choices.valueColumn);
  if ((choices.partyColumn ?? choices.referenceColumn) !== undefined) findContext(log, choices);
}

/** The party, reference and amount columns that are named anew, and not just carried over from the file before. */
export function changedRoles(before: AnalysisChoices, now: AnalysisChoices): AnalysisChoices {
  return Object.fromEntries(ROLES.filter((role) => now[role] !== before[role]).map((role) => [role, now[role]]));
}

/** Those of a store's choices that fit a log. A later export may lack a column that was named for an earlier one. */
export function choicesFitting(log: EventLog, choices: AnalysisChoices): AnalysisChoices {
  const fits = (role: (typeof ROLES)[number]): boolean => {
    try {
      checkChoices(log, { [role]: choices[role] });
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  const roles = Object.fromEntries(ROLES.filter(fits).map((role) => [role, choices[role]]));
  return { ...roles, keep: choices.keep, closedBy: choices.closedBy, knownFrom: statementsFor(log, choices.knownFrom) };
}
