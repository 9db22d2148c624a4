import * as z from "zod";

export const verdict = z.enum(["deviant", "normal"]);
const instant = z.number().min(-8.64e15).max(8.64e15).describe("Milliseconds since 1970");
const span = z.number().describe("Milliseconds");

export const offset = z
  .number()
  .min(-86_400_000)
  .max(86_400_000)
  .optional()
  .describe("Milliseconds ahead of UTC, as the time was written. It goes before the zone");

const event = z.object({
  activity: z.string(),
  time: instant.nullable(),
  offset,
  /** The median wait before this activity in the log, and the work on this event in a log with start times. */
  usualWait: span.optional(),
  took: span.optional(),
  values: z.array(z.string()).describe("One for each of the columns"),
});

const fact = z.object({
  name: z.string(),
  value: z.string(),
  typical: z.string(),
  unusual: z.boolean(),
});

const assessment = z.object({
  score: z.number(),
  threshold: z.number(),
  verdict,
  incomplete: z.boolean().optional().describe("The case is not flagged at any score, since the log lacks a part of it"),
  unusualOnly: z.boolean().optional().describe("No label shaped the score, so it says only how unusual the case is"),
  baselineScore: z.number().describe("The score of a normal case"),
  reasons: z.array(
    z.object({
      text: z.string(),
      contribution: z.number().describe("In log-odds; above 0 is towards deviant"),
      events: z.array(z.int()).describe("Positions, from 1"),
      relatedCases: z.array(z.string()).readonly().optional().describe("The earlier cases that it is about"),
      gap: z
        .object({ activity: z.string(), before: z.int() })
        .optional()
        .describe("A step that is missing before the event at that position, or before one past the last"),
    }),
  ),
});

/** One case as the pages show it. */
export const caseView = z.object({
  case: z.string().min(1),
  zone: z.string().describe("The time zone to show times in, unless they have an offset"),
  length: z.int().describe("The number of events, of which a very long case lists only the first"),
  columns: z.array(z.string()),
  events: z.array(event),
  facts: z.array(fact),
  assessment: assessment.optional(),
});

export type CaseView = z.infer<typeof caseView>;
export type ViewedEvent = z.infer<typeof event>;
export type Fact = z.infer<typeof fact>;
export type Assessment = z.infer<typeof assessment>;
