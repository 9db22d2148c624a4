import { habitWords, populationText } from "../../normality/breaches/habit-words.ts";
import { HABIT_CLASSES, type Habit } from "../../normality/habits/habit.ts";
import { waitOf } from "../../normality/habits/measures.ts";
import type { Normality } from "../../normality/unusual/unusualness.ts";
import type { Tested } from "../finding.ts";

/** No wait is shorter than none, so such a habit tests nothing. */
function canBreak({ kind, limit }: Habit): boolean {
  return kind !== "rush" || waitOf(-limit) >= 1;
}

/** For each kind of habit that the log has: how many were tested, and how many no case breaks. */
export function testedIn({ plan, habits }: Normality): Tested[] {
  return [...new Set(Object.values(HABIT_CLASSES))].flatMap((kind): Tested[] => {
    const ofKind = habits.filter((habit) => HABIT_CLASSES[habit.kind] === kind && habit.cases > 0 && canBreak(habit));
    const kept = ofKind.filter(({ broken }) => !broken).sort((a, b) => b.cases - a.cases);
    const example = kept[0] && `In none of ${populationText(plan, kept[0])}: ${habitWords(plan, kept[0]).what}.`;
    return ofKind.length ? [{ kind, habits: ofKind.length, kept: kept.length, example }] : [];
  });
}
