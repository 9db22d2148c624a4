import { percent, quoted } from "../core/words.ts";
import type { LateColumn } from "../features/plan.ts";
import type { Model } from "../model/model.ts";
import type { Decider, LeftOut } from "../model/report.ts";

/** What training kept from the model or from its figures, and the features that may only record the outcome. */
export function trainingCaveats({ report }: Model): string[] {
  const named = report.suspects.map(({ feature, accuracy }) => `${quoted(feature)} (${percent(accuracy)} right)`);
  const suspects =
    `Suspect, and kept, because each nearly separates the classes alone: ${named.join(", ")}. ` +
    "If one only records the outcome, leave its column out with --ignore, or cut the cases with decided_event.";
  const labelColumn = report.leftOut.filter(({ reason }) => reason === "holds the labels");
  return [
    ...labelColumn.map(({ column }) => `Left out the column ${quoted(column)}, which holds the labels.`),
    ...columnCaveats(report),
    ...decidersInWords(report.deciders ?? []),
    ...(named.length ? [suspects] : []),
  ];
}

/** The columns that were left out for what they give away, and those that count only from some activity on. */
export function columnCaveats({
  leftOut,
  late = [],
}: {
  leftOut: readonly LeftOut[];
  late?: readonly LateColumn[];
}): string[] {
  return [
    ...leftOut
      .filter(({ reason }) => reason !== "holds the labels")
      .map(
        ({ column, reason }) =>
          `Left out the column ${quoted(column)}, which ${reason}. To use it all the same, name it with --keep.`,
      ),
    ...late.map(
      ({ column, knownFrom }) =>
        `The column ${quoted(column)} counts as filled in later, and is used only from ${anyOf(knownFrom)} on. ` +
        "--known-from sets that point, and --keep uses a column from the start.",
    ),
  ];
}

export function decidersInWords(deciders: readonly Decider[]): string[] {
  return deciders.map(
    ({ label, activities }) =>
      `${anyOf(activities)} seems to settle that a case is ${label}, so the figures count only the prefixes before it. ` +
      "If another event does, give it as decided_event in the labels.",
  );
}

function anyOf(activities: readonly string[]): string {
  return activities.map(quoted).join(" or ");
}
