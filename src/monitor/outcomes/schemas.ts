import * as z from "zod";

export const MOST_OUTCOMES = 10_000;
export const PERIODS = ["day", "week", "month"] as const;

export const outcome = z.enum(["deviant", "normal"]);

export const reportedOutcome = z
  .strictObject({
    alarmId: z
      .string()
      .regex(/^[ -~]{1,200}$/, "must be the id of an alarm")
      .optional(),
    case: z
      .union([z.string().min(1), z.int()], "must be the id of a case")
      .optional()
      .describe("Stands for all the alarms of this case"),
    outcome: z
      .enum(outcome.options, 'must be "deviant", "normal" or null')
      .nullable()
      .describe("Null takes an earlier one back"),
  })
  .refine((given) => (given.alarmId === undefined) !== (given.case === undefined), "give either alarmId or case");

export const receipt = z.object({
  recorded: z.int().describe("The outcomes that named an alarm"),
  unknown: z.array(reportedOutcome).describe("The others, which were not stored"),
});

const tally = z.object({
  alarms: z.int(),
  deviant: z.int(),
  normal: z.int(),
  unanswered: z.int(),
  precision: z.number().nullable().describe("The share of deviants among the alarms with an outcome, if any has one"),
  interval: z.tuple([z.number(), z.number()]).nullable().describe("Its 95% Wilson interval"),
});

export const precisionRequest = z.object({
  by: z.enum(PERIODS).optional().describe("By default the shortest that gives at most 31 periods, or else month"),
});

export const precision = z.object({
  total: tally,
  recent: tally.describe("The 30 days that end with the latest alarm"),
  by: z.enum(PERIODS),
  periods: z.array(tally.extend({ from: z.string().describe("Its first date. Weeks start on Monday") })),
});

export type GivenOutcome = z.infer<typeof reportedOutcome>;
export type OutcomeReceipt = z.infer<typeof receipt>;
export type Tally = z.infer<typeof tally>;
export type Period = (typeof PERIODS)[number];
export type Precision = z.infer<typeof precision>;
