import * as z from "zod";
import { caseView, offset } from "../../view/schema.ts";

export const alarm = z.object({
  id: z.string(),
  number: z.int(),
  case: z.string(),
  control: z.string().optional().describe("The name of the broken control, unless the model raised the alarm"),
  prefix: z.int(),
  score: z.number(),
  time: z.string().nullable(),
  reasons: z.array(z.string()).readonly(),
  relatedCases: z.array(z.string()).readonly().optional(),
});

const outcome = { alarm: alarm.optional(), ended: z.enum(["closed", "idle"]).optional() };

export const runningCase = caseView.extend({
  ...outcome,
  restartedAfter: z.int().optional().describe("The events that it had when it last left for being idle"),
});

export const risks = z.object({
  live: z.boolean().describe("False while events cannot be taken"),
  model: z.string().describe("The hash of the model in use"),
  total: z.int().describe("The length of the whole list"),
  offset: z.int(),
  outdated: z.int().describe("Cases that wait to be scored by this model, so their places in the list may change"),
  open: z.int(),
  events: z.int(),
  alarms: z.int(),
  threshold: z.number(),
  zone: z.string(),
  canRefer: z.boolean(),
  warnings: z.array(z.string()),
  cases: z.array(
    z.object({
      case: z.string(),
      prefix: z.int(),
      score: z.number(),
      activity: z.string(),
      time: z.number().nullable(),
      offset,
      ...outcome,
    }),
  ),
});

export const risksRequest = z.object({
  show: z
    .enum(["open", "alarms"])
    .default("open")
    .describe("The open cases by score, or the remembered alarms by time"),
  offset: z.coerce.number().int().min(0).default(0).describe("Past the end, it gives the last page"),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export const caseRequest = z.object({ case: z.string().min(1) });
export const referralRequest = caseRequest.extend({
  key: z.string().min(1).max(100).optional().describe("A request that repeats a key sends nothing more"),
});
export const health = z.object({ status: z.literal("ok") });

export type RunningView = z.infer<typeof runningCase>;
export type Risks = z.infer<typeof risks>;
export type RisksRequest = z.infer<typeof risksRequest>;
