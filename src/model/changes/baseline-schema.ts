import * as z from "zod";
import { QUANTILES } from "../../normality/profiles/profile.ts";
import type { Baseline } from "./baseline.ts";

const count = z.int().min(0);
const column = z.object({
  steady: z.boolean(),
  known: z.number().min(0).max(1),
  quantiles: z.array(z.number().positive()).refine(({ length }) => length === 0 || length === QUANTILES),
  reach: count,
});

/** Checks the baseline in a model file. */
export const storedBaseline: z.ZodType<Baseline> = z
  .object({
    activities: z.array(z.string()),
    steps: z.array(z.tuple([z.int().min(-1), count, count])),
    recent: z.array(count),
    columns: z.array(column),
  })
  .refine(({ activities, steps }) => steps.every(([from, to]) => Math.max(from, to) < activities.length));
