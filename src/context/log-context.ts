import { ranked } from "../core/arrays.ts";
import { once } from "../core/once.ts";
import { type Attribute, type EventLog, findAttribute } from "../log/log.ts";
import { categoryOf, numbersOf } from "../log/values.ts";
import { Brings, type Entry, entryOf, type Given, noProgress } from "./entries.ts";
import { flagKindsOf, type Note, type RaisedFlag } from "./flags.ts";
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

/** Goes through a log in time order, once, and notes at each event what the earlier cases say. */
export function contextOf(log: NotedLog, settings: ContextSettings): LogContext {
  if (log.context) return log.context;
  const key = JSON.stringify(
    Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .sort(),
  );
  return once(
    once(found, log.attributes, () => new Map()),
    key,
    () => {
      const { entries, events } = entriesOf(log, settings);
      const [stage, records] = [new ContextStage(settings), new MemoryRecords()];
      const [codes, codeOf] = [new Int32Array(log.time.length), new Map<Note, number>()];
      const earliness = new Float64Array(entries.length).map((_, at) => -entries[at].time);
      for (const at of ranked(earliness)) {
        records.advance(entries[at].time);
        const note = stage.take(records, entries[at]);
        if (!codeOf.has(note)) codeOf.set(note, codeOf.size + 1);
        codes[events[at]] = codeOf.get(note) ?? 0;
      }
      return { codes, notes: [undefined, ...codeOf.keys()] };
    },
  );
}

function entriesOf(log: EventLog, settings: ContextSettings): { entries: Entry[]; events: number[] } {
  const { caseIds, caseStart, time } = log;
  const { party, amount, reference, account, resource } = settings;
  const [parties, amounts, references, accounts] = [party, amount, reference, account].map((name = "") =>
    findAttribute(log, name),
  );
  const people = resource === undefined ? undefined : findAttribute(log, log.layout.resourceColumn ?? resource);
  const [partyNames, numbers] = [parties?.texts.map(categoryOf) ?? [""], amounts ? numbersOf(amounts) : [0]];
  // An account may change at any event. All else comes once, and then the rest of a case has nothing to add.
  const everything = accounts
    ? -1
    : (parties ? Brings.party | (amounts ? Brings.amount : 0) : 0) |
      (references ? Brings.reference : 0) |
      (people ? Brings.handOver : 0);
  const [entries, events]: [Entry[], number[]] = [[], []];
  const given: Given = { party: "", amount: Number.NaN, reference: "", account: "", person: "" };
  for (let caseIndex = 0; caseIndex < caseIds.length; caseIndex++) {
    const progress = noProgress();
    for (let event = caseStart[caseIndex]; event < caseStart[caseIndex + 1]; event++) {
      if (Number.isNaN(time[event])) continue;
      given.party = partyNames[codeAt(parties, caseIndex, event)];
      given.amount = numbers[codeAt(amounts, caseIndex, event)];
      given.reference = references?.texts[codeAt(references, caseIndex, event)] ?? "";
      given.account = accounts?.texts[codeAt(accounts, caseIndex, event)] ?? "";
      given.person = people?.texts[codeAt(people, caseIndex, event)] ?? "";
      const entry = entryOf(settings, progress, caseIds[caseIndex], time[event], given);
      if (!entry) continue;
      entries.push(entry);
      events.push(event);
      if (progress.brought === everything) break;
    }
  }
  return { entries, events };
}

function codeAt(column: Attribute | undefined, caseIndex: number, event: number): number {
  return column ? column.codes[column.perCase ? caseIndex : event] : 0;
}

/** The context of the events from `from` up to `to`, with only their notes. */
export function contextBetween({ codes, notes }: LogContext, from: number, to: number): LogContext {
  const [codeOf, kept] = [new Int32Array(notes.length), notes.slice(0, 1)];
  const within = codes.slice(from, to).map((code) => {
    if (code) codeOf[code] ||= kept.push(notes[code]) - 1;
    return codeOf[code];
  });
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

/** The log with a column for each kind of flag, named after the kind. It is "true" at the events that raise one. */
export function withContext(log: EventLog, settings: ContextSettings | undefined): EventLog {
  if (!settings) return log;
  const { codes, notes } = contextOf(log, settings);
  const columns = flagKindsOf(settings)
    .filter((kind) => !log.attributes.some(({ name }) => name === kind))
    .map((kind): Attribute => {
      const isRaised = notes.map((note) => Number(!!note?.flags.some((flag) => flag.kind === kind)));
      const raised = codes.map((code) => isRaised[code]);
      return {
        name: kind,
        type: "category",
        level: "event",
        perCase: false,
        decimalMark: ".",
        codes: raised,
        texts: ["", "true"],
      };
    });
  return columns.length ? { ...log, attributes: [...log.attributes, ...columns] } : log;
}
