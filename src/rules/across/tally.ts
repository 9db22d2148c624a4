import { completenessOf } from "../../log/completeness/completeness.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
import type { ActivitySet } from "../declare.ts";
import { numberReader, spellingsOf } from "../events/columns.ts";
import type { EventTest } from "../events/comparisons.ts";
import { carried, type Operand } from "../events/operands.ts";
import { foundAt, type Rule, type Trace, UNKNOWN } from "../rule.ts";
import { resumable, searchIn } from "../scans.ts";
import { tracesOf } from "../traces.ts";
import type { CaseTally } from "./case-tally.ts";
import { type Entry, type Standing, Windows } from "./windows.ts";

export interface TallyTerms {
  readonly keys: readonly Operand[];
  /** What is summed. Without it, cases are counted. */
  readonly amount?: { readonly operand: Operand; readonly measure: (read: number) => number };
  readonly steps?: ActivitySet;
  readonly where?: EventTest;
  /** In milliseconds; Infinity for the whole log. */
  readonly span: number;
  readonly passes: (total: number) => boolean;
}

const firstUntimed = resumable((trace) => searchIn(trace, (at) => Number.isNaN(trace.times[at])));

/** Counts or sums the cases that share some values, within a window of time that ends at each case. */
export class Tally implements CaseTally {
  readonly span: number;
  readonly passes: (total: number) => boolean;
  standingOf: (caseIndex: number) => Standing<unknown> | undefined;
  readonly #terms: TallyTerms;
  readonly #keyTexts: ((read: number) => string)[];

  constructor(log: EventLog, terms: TallyTerms) {
    this.#terms = terms;
    this.span = terms.span;
    this.passes = terms.passes;
    this.#keyTexts = terms.keys.map(({ column }) => (column ? keyTextsOf(column) : String));
    let standings: (Standing<number> | undefined)[] | undefined;
    this.standingOf = (caseIndex) => {
      standings ??= this.#standingsIn(log);
      return standings[caseIndex];
    };
  }

  readonly rule: Rule = (trace) => {
    const standing = this.standingOf(trace.caseIndex);
    if (standing) return { holds: this.passes(standing.total), settledAt: standing.position };
    return this.span < Infinity && firstUntimed(trace) >= 0 ? UNKNOWN : foundAt(-1, trace.beganEarlier, false);
  };

  /** A case counts once: at its first step of the right kind by which all of its values are known. */
  readonly entryOf: (trace: Trace) => Entry | undefined = resumable((trace) => {
    const { keys, amount, steps, where, span } = this.#terms;
    const open = (operand: Operand): ((at: number) => number) => carried(operand.read, operand.steps)(trace);
    const [keysAt, amountAt, passes] = [keys.map(open), amount && open(amount.operand), where?.(trace)];
    let entry: Entry | undefined;
    const search = searchIn(trace, (at) => {
      const [activity, time] = [trace.steps[at], trace.times[at]];
      if (!activity || (steps && !steps[activity]) || (passes && !passes(at))) return false;
      const reads = keysAt.map((readAt) => readAt(at));
      const value = amount && amountAt ? amount.measure(amountAt(at)) : 1;
      if (reads.some(Number.isNaN) || Number.isNaN(value) || (span < Infinity && Number.isNaN(time))) return false;
      const key = reads.map((read, place) => this.#keyTexts[place](read)).join("\n");
      entry = { key, time: time || 0, value, position: at + 1 };
      return true;
    });
    return () => (search() < 0 ? undefined : entry);
  });

  #standingsIn(log: EventLog): (Standing<number> | undefined)[] {
    const traceOf = tracesOf(log, completenessOf(log));
    const entries = log.caseIds.map((_, caseIndex) => this.entryOf(traceOf(caseIndex)));
    const times = Float64Array.from(entries, (entry) => entry?.time ?? 0);
    const windows = new Windows<number>(this.span);
    const standings = entries.map((): Standing<number> | undefined => undefined);
    for (const caseIndex of [...entries.keys()].sort((a, b) => times[a] - times[b])) {
      const entry = entries[caseIndex];
      if (!entry) continue;
      const standing = windows.add(entry, caseIndex);
      standings[caseIndex] = this.passes(standing.total) ? standing : { ...standing, related: NO_CASES };
    }
    return standings;
  }
}

const NO_CASES: readonly number[] = [];

/** 100 and 100.00 are one amount, and "ACME" and "Acme" one vendor. */
function keyTextsOf(column: Attribute): (code: number) => string {
  const [numberAt, spellingAt] = [numberReader(column), spellingsOf(column)];
  return (code) => (column.type === "number" && !Number.isNaN(numberAt(code)) ? `${numberAt(code)}` : spellingAt(code));
}
