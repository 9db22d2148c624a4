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
  money: z.object({ column: z.string(), total: z.number(), lacking: z.int() }).optional(),
  answers,
  decision: z.enum(["confirmed", "accepted"]).optional(),
  change: z.enum(["new", "continuing", "stopped", "accepted"]).optional(),
});

export const findingList = z.object({
  findings: z.array(summary),
  stopped: z.array(named.extend({ cases: z.int() })).describe("Findings of the earlier log that are no longer listed"),
  tested: z.string(),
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
  dossier: caseDetail.optional().describe("Left out when no case is left"),
  text: z.string().optional(),
  relatedCases: ids.optional(),
});

export const partyRequest = filter.required({ column: true, value: true }).extend({ offset });
export const partyCases = z.object({
  total: z.int(),
  rows: z.array(z.object({ case: z.string(), label: verdict.optional(), findings: z.array(named) })),
});

export const conclusionRequest = z.object({
  id,
  action: z.enum(["confirm", "accept", "reopen"]),
  note: note.optional().describe("Accepting a finding takes a reason"),
  reviewer,
  holder,
  key,
});

export type Filter = z.infer<typeof filter>;
export type FindingSummary = z.infer<typeof summary>;
export type FindingList = z.infer<typeof findingList>;
export type FindingRequest = z.infer<typeof findingRequest>;
export type FindingDetail = z.infer<typeof findingDetail>;
export type Drawn = z.infer<typeof drawn>;
export type PartyRequest = z.infer<typeof partyRequest>;
export type PartyCases = z.infer<typeof partyCases>;
export type ConclusionRequest = z.infer<typeof conclusionRequest>;
