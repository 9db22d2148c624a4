import * as z from "zod";
import { verdict } from "../../view/schema.ts";
import { holder, key, note, reviewer } from "../fields.ts";
import { caseDetail } from "../schemas.ts";

const ids = z.array(z.string()).readonly();
const id = z.string().min(1).max(100).describe("The id of a finding");
const named = z.object({ id: z.string(), title: z.string() });
const share = z.object({ share: z.number(), low: z.number(), high: z.number() });
const answers = z.object({ deviant: z.int(), normal: z.int(), confirmed: share.optional() });
const offset = z.coerce.number().int().min(0).default(0);

export const filter = z.object({
  column: z.string().max(1000).optional().describe("With `value`, keeps the cases of one person or party"),
  value: z.string().max(10_000).optional(),
  from: z.iso.date().optional().describe("The first day, on the log's clock"),
  to: z.iso.date().optional().describe("The last day"),
});

const summary = named.extend({
  source: z.enum(["discovered", "control"]),
  kind: z.string(),
  habit: z.string(),
  rule: z.string(),
  size: z.string().describe("The cases and the money, in words"),
  remarks: ids,
  cases: z.int(),
  matching: z.int().describe("How many of the cases pass the filter"),
  money: z
    .object({ column: z.string(), total: z.number(), lacking: z.int() })
    .optional()
    .describe("Of the cases that pass the filter"),
  answers,
  decision: z.enum(["confirmed", "accepted"]).optional(),
  change: z.enum(["new", "continuing", "stopped", "accepted"]).optional(),
  newCases: z.int().optional().describe("How many of the cases the earlier log did not show"),
  problem: z.string().optional().describe("Why a control could not be tested"),
  mostly: ids.describe("The people, parties and periods that it concentrates in"),
  periods: z.array(z.int()).readonly().describe("How many cases fall in each period of the log"),
});

export const findingList = z.object({
  findings: z.array(summary),
  stopped: z.array(named.extend({ cases: z.int() })).describe("Findings of the earlier log that are no longer listed"),
  tested: z.string(),
  cases: z.int().describe("How many cases that pass the filter are in a finding that is not accepted"),
  money: z.object({ column: z.string(), total: z.number() }).optional().describe("In those cases, each counted once"),
  isKnownValue: z.boolean().describe("False if no case has the filter's value"),
  notices: ids,
  columns: ids.describe("The columns of people and parties"),
  values: ids.describe("Some values of the filter's column that hold the filter's value"),
  hasControls: z.boolean(),
});

export const findingRequest = filter.extend({ id, offset });
export const findingDetail = summary.extend({
  typicalCase: z.string().optional(),
  alsoBreaks: z.array(named).readonly(),
  parties: z.array(z.object({ column: z.string(), value: z.string() })).describe("Those that it concentrates in"),
  personColumn: z.string().optional(),
  trend: z
    .object({
      unit: z.string(),
      periods: z.array(z.object({ start: z.string(), cases: z.int(), of: z.int() })).readonly(),
    })
    .optional(),
  conclusion: z.object({ author: z.string(), time: z.string(), note: z.string() }).optional(),
  history: caseDetail.shape.history,
  next: named.optional().describe("The next finding that has no conclusion"),
  sample: answers.describe("The answers to the cases drawn at random so far"),
  rows: z.array(
    z.object({
      case: z.string(),
      text: z.string(),
      relatedCases: ids,
      time: z.string().nullable(),
      person: z.string().optional(),
      amount: z.number().optional(),
      label: verdict.optional(),
      isNew: z.boolean(),
    }),
  ),
});

export const drawRequest = z.object({ id });
export const drawn = named.extend({
  sample: answers,
  cases: z.int(),
  dossier: caseDetail.optional().describe("Left out when no case is left"),
  text: z.string().optional(),
  events: z.array(z.int()).readonly().optional().describe("The positions of the events that show it, from 1"),
  relatedCases: ids.optional(),
});

export const partyRequest = filter.required({ column: true, value: true }).extend({ offset });
export const partyCases = z.object({
  total: z.int(),
  inFindings: z.int().describe("How many of them are in a finding"),
  findings: z.array(named.extend({ cases: z.int(), of: z.int() })),
  rows: z.array(
    z.object({
      case: z.string(),
      start: z.string().nullable(),
      events: z.int(),
      amount: z.number().optional(),
      label: verdict.optional(),
      findings: z.array(named),
    }),
  ),
});

export const conclusionRequest = z.object({
  id,
  action: z.enum(["confirm", "accept", "reopen"]),
  note: note.optional().describe("Accepting a finding takes a reason"),
  reviewer,
  holder,
  key,
});

export const controlRequest = z.object({
  id,
  action: z.enum(["save", "remove"]).default("save"),
  reviewer,
  holder,
  key,
});

export type ControlRequest = z.infer<typeof controlRequest>;
export type Filter = z.infer<typeof filter>;
export type FindingSummary = z.infer<typeof summary>;
export type FindingList = z.infer<typeof findingList>;
export type FindingRequest = z.infer<typeof findingRequest>;
export type FindingDetail = z.infer<typeof findingDetail>;
export type Drawn = z.infer<typeof drawn>;
export type PartyRequest = z.infer<typeof partyRequest>;
export type PartyCases = z.infer<typeof partyCases>;
export type ConclusionRequest = z.infer<typeof conclusionRequest>;
