import * as z from "zod";
import { offset } from "../view/schema.ts";
import { globs, reviewer, sha256, texts } from "./fields.ts";

export const readChoices = z.object({
  caseColumn: z.string().optional(),
  activityColumn: z.string().optional(),
  timeColumn: z.string().optional(),
  dateFormat: z.string().optional(),
  timeZone: z.string().optional(),
  decimalMark: z.enum([".", ","]).optional(),
  charset: z.string().optional(),
  sheet: z.string().optional(),
  labelColumn: z.string().optional(),
  ignore: globs,
  keep: globs,
  knownFrom: globs,
  closedBy: globs,
});

export const upload = z.object({ sha256, name: z.string().min(1).max(300) });
export const logFile = upload.extend({ choices: readChoices.default({}) });
export const logRequest = logFile.extend({ mode: z.enum(["replace", "extend"]).default("replace"), reviewer });
export const labelsRequest = upload.extend({ charset: z.string().optional(), sheet: z.string().optional(), reviewer });

/** A log that was loaded. It replaces those before it, or extends them. */
export const edition = logRequest.extend({ id: z.int(), at: z.string(), reviewer: z.string() });

export const preview = z.object({
  columns: texts,
  sheets: texts,
  problem: z.string().optional().describe("Why the log cannot be read with these choices"),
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
      dateOrder: z.string().optional(),
      zone: z.string(),
      attributes: z.array(z.object({ name: z.string(), type: z.string(), level: z.string(), examples: texts })),
      firstEvents: z.array(z.object({ case: z.string(), activity: z.string(), time: z.number().nullable(), offset })),
      period: z.array(z.object({ time: z.number(), offset })).describe("The first and the last time, to show"),
      notices: texts,
      shared: z.int().describe("Ids that the current log has too"),
      strangers: z.int().describe("Those of them that seem to stand for another case here"),
    })
    .optional(),
});

const importEntries = { firstEntry: z.int().min(1), added: z.int().min(0) };
export const imported = z.object({ deviant: z.int(), normal: z.int(), ...importEntries, notices: texts });
export const pasteRequest = z.object({ text: z.string(), reviewer });
export const importUndoRequest = z.object({ ...importEntries, reviewer });

export type ReadChoices = z.infer<typeof readChoices>;
export type Upload = z.infer<typeof upload>;
export type LogFile = z.infer<typeof logFile>;
export type LogRequest = z.infer<typeof logRequest>;
export type LabelsRequest = z.infer<typeof labelsRequest>;
export type Edition = z.infer<typeof edition>;
export type Preview = z.infer<typeof preview>;
export type Imported = z.infer<typeof imported>;
