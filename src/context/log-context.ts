import { once } from "../core/once.ts";
import type { Attribute, EventLog } from "../log/log.ts";
import { isTelling, type Note, type RaisedFlag } from "./flags.ts";
import { eachEntry } from "./log-entries.ts";
import { MemoryRecords } from "./records.ts";
import type { ContextSettings } from "./settings.ts";
import { ContextStage } from "./stage.ts";

/** The note of each event of a log is `notes[codes[event]]`. Code 0 is none. */
export interface LogContext {
  readonly codes: Int32Array;
  readonly notes: readonly (Note | undefined)[];
}

/** A part of a log, which brings along what the cases outside it said. */
export type NotedLog = EventLog & { readonly context?: LogContext };

/** By a log's attributes, which stay the same array when only its activities are renamed. */
const found = new WeakMap<readonly Attribute[], Map<string, LogContext>>();

const keys = new WeakMap<ContextSettings, string>();

function keyOf(settings: ContextSettings): string {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return JSON.stringify(given.sort());
}

/** The contexts that this thread has of a log, by their settings. */
export function knownContexts(log: EventLog): Map<string, LogContext> {
  return once(found, log.attributes, () => new Map<string, LogContext>());
}

/** Takes the `knownContexts` of a copy of the log. */
export function adoptContexts(log: EventLog, contexts: ReadonlyMap<string, LogContext>): void {
  for (const [key, context] of contexts) once(knownContexts(log), key, () => context);
}

/** Goes through a log in time order, once, and notes at each event what the earlier cases say. */
export function contextOf(log: NotedLog, settings: ContextSettings): LogContext {
  if (log.context) return log.context;
  const key = once(keys, settings, () => keyOf(settings));
  return once(knownContexts(log), key, () => noted(log, settings));
}

function noted(log: EventLog, settings: ContextSettings): LogContext {
  const [stage, records] = [new ContextStage(settings), new MemoryRecords()];
  const [codes, notes]: [Int32Array, (Note | undefined)[]] = [new Int32Array(log.time.length), [undefined]];
  const plainCodes: number[] = [];
  eachEntry(log, settings, (entry, event) => {
    records.advance(entry.time);
    const note = stage.take(records, entry);
    if (isTelling(note)) codes[event] = notes.push(note) - 1;
    else {
      plainCodes[note.tested] ??= notes.push(note) - 1;
      codes[event] = plainCodes[note.tested];
    }
  });
  return { codes, notes };
}

/** The context of the events from `from` up to `to`, with only their notes. */
export function contextBetween({ codes, notes }: LogContext, from: number, to: number): LogContext {
  const [codeOf, kept, within] = [new Int32Array(notes.length), notes.slice(0, 1), codes.slice(from, to)];
  for (let at = 0; at < within.length; at++) {
    const code = within[at];
    if (!code) continue;
    codeOf[code] ||= kept.push(notes[code]) - 1;
    within[at] = codeOf[code];
  }
  return { codes: within, notes: kept };
}

/** The flags that the first `length` events of a case raise. */
export function flagsIn(
  log: NotedLog,
  settings: ContextSettings | undefined,
  caseIndex: number,
  length: number,
): RaisedFlag[] {
  if (!settings) return [];
  const [{ codes, notes }, first] = [contextOf(log, settings), log.caseStart[caseIndex]];
  return [...codes.subarray(first, first + length)].flatMap(
    (code, at) => notes[code]?.flags.map((flag) => ({ ...flag, position: at + 1 })) ?? [],
  );
}
