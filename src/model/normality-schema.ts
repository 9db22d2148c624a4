import * as z from "zod";
import { STORED_FORMS } from "../core/stored-forms.ts";
import type { FeaturePlan } from "../features/plan.ts";
import { ANY_STEP, END, HABIT_KINDS } from "../normality/habits/habit.ts";
import { ROOT } from "../normality/sequences/count-tree.ts";
import { Views } from "../normality/sequences/views.ts";
import { surpriseCount } from "../normality/unusual/surprises.ts";
import { SEGMENTS } from "../normality/unusual/weights.ts";
import type { ModelNormality } from "./mix.ts";

const { ints, finiteFloats, texts, count } = STORED_FORMS;
const activity = z.union([count, z.literal([ANY_STEP, END])]);

const habit = z.object({
  kind: z.enum(HABIT_KINDS),
  activity,
  other: activity.optional(),
  given: activity.optional(),
  column: count.optional(),
  otherColumn: count.optional(),
  hours: z.tuple([count, count]).optional(),
  unit: z.number().positive().optional(),
  peers: z.object({ column: count, levels: z.array(z.number()) }).optional(),
  limit: z.number(),
  median: z.number().optional(),
  tail: z.number().positive().optional(),
  apart: z.boolean().optional(),
  unless: z
    .object({
      about: z.enum(["activity", "category", "number"]),
      place: count,
      is: z.enum(["below", "from", "equal"]),
      value: z.number(),
    })
    .optional(),
  cases: count,
  broken: count,
});

export function storedNormality(plan: z.ZodType<FeaturePlan>): z.ZodType<ModelNormality> {
  return z
    .object({
      plan,
      phase: count,
      turnover: z.array(count),
      habits: z.array(habit),
      counts: z.object({ parent: ints, symbol: ints, count: ints }),
      slopes: finiteFloats,
      bias: z.number(),
      breachOdds: finiteFloats,
      mix: z.object({
        unusual: z.number(),
        classifier: z.number(),
        shift: z.number(),
        floor: z.number().min(0).max(1),
      }),
      closedBy: texts.optional(),
    })
    .refine(fitsItsPlan);
}

function fitsItsPlan({ plan, habits, counts: { parent, symbol, count }, slopes, breachOdds }: ModelNormality): boolean {
  const within = (size: number, ...places: (number | undefined)[]): boolean => places.every((at = -1) => at < size);
  const habitsFit = habits.every(({ activity, other, given, column, otherColumn, peers, unless, cases, broken }) => {
    const [ofActivity, ofColumn] = unless?.about === "activity" ? [unless.place] : [undefined, unless?.place];
    return (
      broken <= cases &&
      within(plan.activities.length, activity, other, given, ofActivity) &&
      within(plan.attributes.length, column, otherColumn, peers?.column, ofColumn)
    );
  });
  const isTree = parent.every((above, node) => node <= ROOT || (above >= ROOT && above < node && count[node] > 0));
  return (
    habitsFit &&
    isTree &&
    symbol.length === parent.length &&
    slopes.length === SEGMENTS * surpriseCount(new Views(plan, 0).count) &&
    breachOdds.length === slopes.length
  );
}
