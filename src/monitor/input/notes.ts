import * as z from "zod";
import { FLAG_KINDS, type Note } from "../../context/flags.ts";
import type { NotedLog } from "../../context/log-context.ts";
import { range } from "../../core/arrays.ts";
import type { EventLog } from "../../log/log.ts";
import { withFields } from "./record.ts";

/** The field in which a queued or stored event carries what the earlier cases said of it, or null. */
export const NOTE_FIELD = "offpath:note";
const NOTE_START = `,"${NOTE_FIELD}":`;

const texts = z.array(z.string());
const number = z.number().optional();
const storedNote = z.object({
  tested: z.int(),
  flags: z.array(
    z.object({
      kind: z.enum(FLAG_KINDS),
      cases: texts,
      since: number,
      total: number,
      limit: number,
      names: texts.optional(),
    }),
  ),
  workload: z.object({ open: z.int(), ofPerson: z.int() }).optional(),
});

export function noteIn(record: object): Note | undefined {
  const given = (record as Record<string, unknown>)[NOTE_FIELD];
  return given ? storedNote.safeParse(given).data : undefined;
}

/** The log of one case, with the notes of the stored lines that it was made from. */
export function withNotesOf(log: EventLog, lines: readonly string[]): NotedLog {
  const notes = [undefined, ...lines.map((line) => noteIn(JSON.parse(line)))];
  return { ...log, context: { codes: range(lines.length).map((at) => at + 1), notes } };
}

/** Whether a line has been through `withNote`, which is told without parsing it. */
export function hasNote(line: string): boolean {
  return line.includes(NOTE_START);
}

/** Adds a note to a line that holds an event, and so overrules one that the sender put there. */
export function withNote(line: string, note: Note | undefined): string {
  return withFields(line, { [NOTE_FIELD]: note ?? null });
}
