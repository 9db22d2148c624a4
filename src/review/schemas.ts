import * as z from "zod";
import { GOALS } from "../active/picks.ts";
import { caseView, offset, verdict } from "../view/schema.ts";
import { caseId, codedMessage, codedMessages, holder, key, note, reviewer, sha256, texts } from "./fields.ts";
import { edition } from "./import/import-schemas.ts";
import { map } from "./insights/map-schema.ts";

const ACTIONS = ["deviant", "normal", "postpone", "note", "clear"] as const;
const source = z.enum([...GOALS, "random", "alarm", "referral", "table", "finding", "import"]);
const kind = z
  .enum(["known", "new"])
  .describe("Whether the case was picked for being like the known deviants, or for being odd in a new way");

/** One line of the history. */
export const entry = z.object({
  id: z.int(),
  at: z.string(),
  reviewer: z.string(),
  case: z.string().describe("Empty if the entry is about a finding"),
  finding: z.object({ id: z.string(), title: z.string() }).optional(),
  action: z.enum([...ACTIONS, "undo", "refer", "confirm", "accept", "reopen"]),
  source: source.describe("How the case came up"),
  kind: kind.optional(),
  note: z.string().optional(),
  undoes: z.int().optional(),
  model: z.int().optional().describe("The version of the model, and its score and verdict at the time"),
  score: z.number().optional(),
  verdict: verdict.optional(),
  edition: z.int().optional().describe("The number of the log"),
  decidedEvent: z.int().optional(),
  picked: z.boolean().optional(),
  events: z.int().optional().describe("How many the case had at the time"),
  holder: z.string().optional(),
  key: z.string().optional(),
});

const measuredRound = z.object({
  version: z.int(),
  at: z.string(),
  sha256,
  reviews: z.int(),
  deviant: z.int(),
  normal: z.int(),
  auc: z.number(),
  low: z.number(),
  high: z.number(),
  against: z.enum(["normal", "unlabelled"]),
});
/** A model that no label has shaped has no measured quality. */
export const round = measuredRound.partial({ auc: true, low: true, high: true, against: true });

export const state = z.object({
  store: z.string(),
  reviewer: z.string(),
  mostUploadBytes: z.int(),
  log: z
    .object({ name: z.string(), cases: z.int(), events: z.int(), zone: z.string(), parts: z.array(edition) })
    .optional(),
  model: round.optional(),
  training: z.boolean(),
  trouble: z.string().optional().describe("Why the latest training failed"),
  codedTrouble: codedMessage.optional(),
  cautions: texts,
  counts: z.object({
    reviews: z.int(),
    found: z.int(),
    deviant: z.int(),
    normal: z.int(),
    postponed: z.int(),
    disputed: z.int(),
    alarms: z.int(),
    gone: z.int(),
  }),
});

/** A case with all that the review knows about it. */
export const caseDetail = z.object({
  view: caseView,
  inLog: z.boolean(),
  logged: caseView.optional().describe("The case in the log, if `view` has events from a monitor that the log lacks"),
  model: z.int().optional(),
  label: verdict.optional(),
  postponed: z.boolean(),
  disputed: z.boolean(),
  eventsSince: z.int().describe("How many events the case has gained since its label was given"),
  history: z.array(entry.extend({ undone: z.boolean() })),
  similar: z.array(z.object({ case: z.string(), label: verdict, likeness: z.number(), note: z.string().optional() })),
});

export const caseRequest = z.object({ case: caseId });
export const nextRequest = z.object({ goal: z.enum(GOALS).default("find"), reviewer, holder });
export const next = z.object({
  dossier: caseDetail.optional().describe("Left out when no case is left"),
  source: source.exclude(["import"]).optional(),
  kind: kind.optional(),
  why: z.string().optional(),
  edition: z.int().describe("The number of the log"),
});

const store = z.string().optional().describe("As /api/state gave it. A server with another store refuses the request");
export const decision = z.object({
  case: caseId,
  action: z.enum(ACTIONS),
  note: note.optional(),
  source: source
    .exclude(["import"])
    .optional()
    .describe("As /api/next gave it, in case the server has restarted since"),
  seen: z
    .object({ model: z.int().min(1).optional(), score: z.number().min(0).max(1), verdict })
    .optional()
    .describe("What the reviewer was shown. By default, what the current model says"),
  reviewer,
  holder,
  key,
  store,
});
export const undoableRequest = z.object({ reviewer, holder });
export const undoable = z.object({ entry: entry.optional().describe("Left out when there is nothing to undo") });
export const undoRequest = undoableRequest.extend({
  undoes: z.int().optional().describe("The id of the entry. By default the one that /api/undoable gives"),
  key,
  store,
});
export const referral = z.object({
  view: caseView,
  note: note.optional(),
  alarm: z.boolean().optional().describe("Whether the case has raised an alarm. By default, whether it has a note"),
  reviewer,
  key,
});

export const FILTERS = [
  "all",
  "flagged",
  "unlabelled",
  "deviant",
  "normal",
  "postponed",
  "doubted",
  "disputed",
  "changed",
  "gone",
] as const;
export const SORTS = ["score", "case", "start", "duration", "events"] as const;

export const tableRequest = z.object({
  search: z.string().max(200).default("").describe("Part of an id, an activity, a text or a note, or an amount"),
  filter: z.enum(FILTERS).default("all"),
  sort: z.enum(SORTS).default("score"),
  order: z.enum(["up", "down"]).default("down"),
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  asOf: z
    .string()
    .regex(/^\d+\.\d+$/)
    .optional()
    .describe("As an earlier page gave it, to keep that list's cases, scores and order"),
});
export const table = z.object({
  total: z.int(),
  offset: z.int(),
  asOf: z.string().describe("The moment that the list shows"),
  latest: z.string().describe("The present moment. It moves with each entry and each model"),
  rows: z.array(
    z.object({
      case: z.string(),
      score: z.number().optional(),
      flagged: z.boolean(),
      incomplete: z
        .boolean()
        .optional()
        .describe("The model gives no verdict on so little of the case, so it ranks as 0"),
      heldOut: z.number().optional().describe("The score from a fit that never saw this label"),
      label: verdict.optional(),
      postponed: z.boolean(),
      disputed: z.boolean(),
      reviewer: z.string().optional(),
      note: z.string().optional(),
      start: z.number().optional(),
      offset,
      duration: z.number().optional(),
      events: z.int().optional(),
    }),
  ),
});

const globalReasons = z.array(z.object({ text: z.string(), contribution: z.number(), share: z.number() }));
export const insights = z.object({
  progress: z.array(z.object({ reviews: z.int(), found: z.int() })),
  randomRate: z.number().optional().describe("The deviants that one review of a random case would find"),
  slice: z.object({ cases: z.int(), deviant: z.int(), caught: z.int() }),
  left: z.object({ estimate: z.number(), low: z.number(), high: z.number() }).optional(),
  advice: z.object({ headline: z.string(), text: z.string() }),
  rounds: z.array(measuredRound).describe("The models whose quality was measured on labels"),
  unusualOnly: z.boolean().optional().describe("No label has shaped the current model"),
  report: texts,
  codedReport: codedMessages,
  towards: globalReasons,
  away: globalReasons,
  explained: z.object({ towards: z.int(), away: z.int() }).describe("The cases drawn for each list of reasons"),
  map,
});

export type Entry = z.infer<typeof entry>;
export type Source = Entry["source"];
export type PickKind = z.infer<typeof kind>;
export type MeasuredRound = z.infer<typeof measuredRound>;
export type Round = z.infer<typeof round>;
export type State = z.infer<typeof state>;
export type CaseDetail = z.infer<typeof caseDetail>;
export type NextRequest = z.infer<typeof nextRequest>;
export type Next = z.infer<typeof next>;
export type Decision = z.infer<typeof decision>;
export type UndoRequest = z.infer<typeof undoRequest>;
export type Undoable = z.infer<typeof undoable>;
export type Referral = z.infer<typeof referral>;
export type TableRequest = z.infer<typeof tableRequest>;
export type Table = z.infer<typeof table>;
export type Insights = z.infer<typeof insights>;
