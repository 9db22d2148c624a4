import { type Message, message, option, said } from "../core/messages.ts";
import { percent, quoted } from "../core/words.ts";
import type { Model } from "../model/model.ts";
import type { Decider, TrainingReport } from "../model/report.ts";

/** What training kept from the model or from its figures, and the features that may only record the outcome. */
export function trainingCaveats({ report }: Model): Message[] {
  const { leftOut, suspects, deciders = [] } = report;
  const named = suspects.map(({ feature, accuracy }) => `${quoted(feature)} (${percent(accuracy)} right)`);
  const problem = `Suspect, and kept, because each nearly separates the classes alone: ${named.join(", ")}.`;
  const remedy = said`leave its column out with ${option("ignore")}, or cut the cases with decided_event`;
  const suspicion = said`${problem} If one only records the outcome, ${remedy}.`;
  return [
    ...leftOut
      .filter(({ reason }) => reason === "holds the labels")
      .map(({ column }) =>
        message("label-column", `Left out the column ${quoted(column)}, which holds the labels.`, { column }),
      ),
    ...columnCaveats(report),
    ...decidersInWords(deciders),
    ...(suspects.length ? [message("suspect-features", suspicion, { suspects })] : []),
  ];
}

/** The columns that were left out for what they give away, and those that count only from some activity on. */
export function columnCaveats({ leftOut, late = [] }: Pick<TrainingReport, "leftOut" | "late">): Message[] {
  return [
    ...leftOut
      .filter(({ reason }) => reason !== "holds the labels")
      .map(({ column, reason }) => {
        const remedy = said`To use it all the same, name it with ${option("keep")}.`;
        return message("column-left-out", said`Left out the column ${quoted(column)}, which ${reason}. ${remedy}`, {
          column,
          reason,
        });
      }),
    ...late.map(({ column, knownFrom }) => {
      const fact = `The column ${quoted(column)} counts as filled in later, and is used only from ${anyOf(knownFrom)} on.`;
      const remedy = said`${option("knownFrom")} sets that point, and ${option("keep")} uses a column from the start.`;
      return message("late-column", said`${fact} ${remedy}`, { column, knownFrom });
    }),
  ];
}

export function decidersInWords(deciders: readonly Decider[]): Message[] {
  return deciders.map(({ label, activities }) => {
    const fact = `${anyOf(activities)} seems to settle that a case is ${label}, so the figures count only the prefixes before it.`;
    return message("deciding-activity", `${fact} If another event does, give it as decided_event in the labels.`, {
      label,
      activities,
    });
  });
}

function anyOf(activities: readonly string[]): string {
  return activities.map(quoted).join(" or ");
}
