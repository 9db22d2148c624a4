import * as z from "zod";
import { caseView, offset } from "../../view/schema.ts";
import { outcome } from "../outcomes/schemas.ts";

export const alarm = z.object({
  id: z.string(),
  number: z.int(),
  case: z.string(),
  control: z.string().optional().describe("The name of the broken control, unless the model raised the alarm"),
  prefix: z.int(),
  score: z.number(),
  time: z.string().nullable(),
  reasons: z.array(z.string()).readonly(),
  outcome: outcome.optional().describe("What its case turned out to be, once that is reported"),
  relatedCases: z.array(z.string()).readonly().optional(),
});

const standing = {
  alarm: alarm.optional().describe("The model's alarm, or else the first for a control"),
  alarms: z.array(alarm).describe("The model's alarm, and one for each broken control"),
  ended: z.enum(["closed", "idle"]).optional(),
};

export const runningCase = caseView.extend({
  ...standing,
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
  hasWebhook: z.boolean(),
  warnings: z.array(z.string()),
  cases: z.array(
    z.object({
      case: z.string(),
      prefix: z.int(),
      score: z.number(),
      activity: z.string(),
      time: z.number().nullable(),
      offset,
      ...standing,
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
export const deliveries = z.object({
  host: z.string().optional().describe("That of the webhook, if this monitor has one"),
  pending: z.int().describe("Alarms that will be sent, or sent again"),
  failed: z.int().describe("Alarms that have had all their attempts"),
  delivered: z.int().describe("By this monitor, since its start"),
  gone: z.boolean().describe("The webhook answered 410 Gone, so nothing is sent until a retry or a restart"),
  waiting: z
    .array(
      z.object({
        alarmId: z.string(),
        case: z.string(),
        attempts: z.int(),
        nextAttempt: z.string().nullable().describe("Null once it has failed"),
        fault: z.string().optional(),
      }),
    )
    .describe("Up to 100: the failed ones, and then those that are due soonest"),
});
export const done = z.object({ done: z.literal(true) });
export const health = z.object({ status: z.literal("ok") });

export type ShownAlarm = z.infer<typeof alarm>;
export type RunningView = z.infer<typeof runningCase>;
export type Standing = Pick<RunningView, keyof typeof standing>;
export type Deliveries = z.infer<typeof deliveries>;
export type Risks = z.infer<typeof risks>;
export type RisksRequest = z.infer<typeof risksRequest>;
