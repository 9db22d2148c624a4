import * as z from "zod";
import type { Message } from "../../core/messages.ts";
import { offset } from "../../view/schema.ts";
import { codedMessage, codedMessages, globs, holder, key, reviewer, sha256, texts } from "../fields.ts";

export const readChoices = z.object({
  caseColumn: z.string().optional(),
  activityColumn: z.string().optional(),
  timeColumn: z.string().optional(),
  startColumn: z.string().optional(),
  timeUnit: z.string().optional(),
  skipBadRows: z.boolean().optional(),
  query: z.string().optional().describe("For a SQLite file"),
  objectType: z.string().optional(),
  dateFormat: z.string().optional(),
  timeZone: z.string().optional(),
  decimalMark: z.enum([".", ","]).optional(),
  charset: z.string().optional(),
  sheet: z.string().optional(),
  labelColumn: z.string().optional(),
  partyColumn: z.string().optional(),
  referenceColumn: z.string().optional(),
  valueColumn: z.string().optional(),
  ignore: globs,
  keep: globs,
  knownFrom: globs,
  closedBy: globs,
});

export const upload = z.object({ sha256, name: z.string().min(1).max(300) });
const table = upload.extend({
  key: z.string().optional().describe("The log's column, or COLUMN=COLUMN to name the table's too"),
  sheet: z.string().optional().describe("Of a workbook, or the table of a SQLite file"),
});
export const logFile = upload.extend({
  choices: readChoices.default({}),
  more: z.array(upload).optional().describe("Further event files, which are read with this one as one log"),
  tables: z.array(table).optional().describe("Tables whose columns are joined to these events, in this order"),
  snapshotOf: z.string().optional().describe("The query, if the file holds the rows of a database"),
});
const logImport = logFile.extend({ mode: z.enum(["replace", "extend"]).default("replace") });
const labelsFile = upload.extend({ charset: z.string().optional(), sheet: z.string().optional() });

/** A change of the log: a file that was loaded, or one that was taken back. */
export const edition = logImport.extend({
  id: z.int(),
  at: z.string(),
  reviewer: z.string(),
  parts: z.array(z.int()).optional().describe("The editions whose files make up the log from here on"),
});

export const preview = z.object({
  columns: texts,
  sheets: texts,
  tables: z
    .array(
      z.object({
        logColumns: texts,
        columns: texts,
        fit: z
          .object({
            ...{ logKey: z.string(), tableKey: z.string(), keys: z.int(), unmatchedKeys: z.int() },
            examples: texts.describe("The first unmatched keys"),
            columns: texts.describe("Those that the table adds"),
          })
          .optional(),
      }),
    )
    .describe("How each table fits, up to the first that is refused"),
  problem: z.string().optional().describe("Why the log cannot be read with these choices"),
  codedProblem: codedMessage.optional(),
  reading: z
    .object({
      cases: z.int(),
      events: z.int(),
      activities: z.int(),
      first: z.string().nullable(),
      last: z.string().nullable(),
      caseColumn: z.string(),
      activityColumn: z.string(),
      timeColumn: z.string().optional(),
      startColumn: z.string().optional(),
      timeUnit: z.string().optional(),
      objectType: z.string().optional(),
      format: z.string(),
      dateOrder: z.string().optional(),
      zone: z.string(),
      attributes: z.array(z.object({ name: z.string(), type: z.string(), level: z.string(), examples: texts })),
      firstEvents: z.array(z.object({ case: z.string(), activity: z.string(), time: z.number().nullable(), offset })),
      period: z.array(z.object({ time: z.number(), offset })).describe("The first and the last time, to show"),
      notices: texts,
      codedNotices: codedMessages,
    })
    .optional(),
});

export const importRequest = z.object({
  log: logImport.optional(),
  labels: labelsFile.optional(),
  text: z.string().optional().describe("The ids of known deviants, as a person pastes them"),
});

const outcome = z.object({
  changes: z.array(z.object({ topic: z.string(), text: z.string() })),
  warnings: texts.describe("What is lost, contradicted or in doubt. The page and the command ask before they go on"),
  notices: texts,
  deviant: z.int().describe("Labels that were read"),
  normal: z.int(),
});

export const plan = outcome.extend({
  basis: sha256.describe("Stands for this plan in the commit"),
  isEmpty: z.boolean().describe("Whether the import would change nothing"),
  codedNotices: codedMessages,
});

const sender = { reviewer, holder: holder.optional(), key };
export const commit = importRequest.extend({ basis: plan.shape.basis, ...sender });
export const importUndo = z.object({ id: z.int(), ...sender });

const importEntries = { firstEntry: z.int().min(1), added: z.int().min(0).describe("Entries of the history") };

/** An import that was committed, or the undo of one. */
export const importRecord = outcome.extend({
  id: z.int(),
  at: z.string(),
  name: z.string(),
  reviewer: z.string(),
  ...importEntries,
  edition: z.int().optional().describe("Set if it changed the log"),
  undoes: z.int().optional(),
  key,
  digest: sha256.optional().describe("Of the request that had the key"),
});
export const importHistory = z.array(importRecord.extend({ undone: z.boolean(), canUndo: z.boolean() }));

export const logRequest = logImport.extend(sender);
export const labelsRequest = labelsFile.extend(sender);
export const pasteRequest = z.object({ text: z.string(), ...sender });
export const labelsUndoRequest = z.object({ ...importEntries, reviewer });

export type ReadChoices = z.infer<typeof readChoices>;
export type Upload = z.infer<typeof upload>;
export type LogFile = z.infer<typeof logFile>;
export type Table = z.infer<typeof table>;
export type LogImport = z.infer<typeof logImport>;
export type LabelsFile = z.infer<typeof labelsFile>;
export type Edition = z.infer<typeof edition>;
export type Preview = z.infer<typeof preview>;
export type ImportRequest = z.infer<typeof importRequest>;
export type Plan = z.infer<typeof plan>;
export type Commit = Omit<z.infer<typeof commit>, "basis"> & { readonly basis?: string };
export type ImportUndo = z.infer<typeof importUndo>;
export type ImportRecord = z.infer<typeof importRecord>;
export type ImportHistory = z.infer<typeof importHistory>;

/** What one part of an import adds to its plan. */
export interface Findings {
  readonly changes?: Plan["changes"];
  readonly warnings?: readonly Message[];
  readonly notices?: readonly Message[];
}
