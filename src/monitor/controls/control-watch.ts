import { once } from "../../core/once.ts";
import type { Model } from "../../model/model.ts";
import { checksum } from "../../model/model-file.ts";
import { type Standing, Windows } from "../../rules/across/windows.ts";
import { OPEN, type Trace } from "../../rules/rule.ts";
import type { RunningCase } from "../engine/running-case.ts";
import { EventReader } from "../input/event-reader.ts";
import { recordOf } from "../input/record.ts";
import type { Journal } from "../journals/journal.ts";
import type { Row } from "./coded-case.ts";
import type { Tallied } from "./control-state.ts";
import type { ReadControl, StreamRules, WatchedCase } from "./stream-rules.ts";

/** A control that an event has broken. */
export interface Breach {
  readonly control: string;
  readonly reason: string;
  readonly related: readonly string[];
}

/** Tests the controls at each event of one tracker's cases. */
export class ControlWatch {
  readonly #rules: StreamRules;
  readonly #journal?: Journal;
  readonly #storedReader: EventReader;
  readonly #watched = new WeakMap<RunningCase, WatchedCase>();
  readonly #windows = new Map<string, Windows<string>>();
  readonly #ids = new Map<string, string>();

  constructor(rules: StreamRules, model: Model, journal: Journal | undefined) {
    this.#rules = rules;
    this.#journal = journal;
    this.#storedReader = new EventReader(model, true);
    for (const tallied of journal?.tallies?.all() ?? []) this.#add(tallied);
  }

  /** The controls that the case breaks with its latest event, which `reader` has just read and the journal has. */
  take(running: RunningCase, reader: EventReader, record: object, streamTime: number): Breach[] {
    const watched = once(this.#watched, running, (): WatchedCase => ({ rows: this.#earlierRows(running) }));
    watched.rows.push(this.#rules.caseLog.rowOf(reader, record));
    if (running.closing) this.#watched.delete(running);
    const { controls, coded } = this.#rules.open(watched, !!running.controls?.beganEarlier);
    const isOver = running.closing || running.finished;
    return controls.flatMap((control): Breach[] => {
      const { name, test } = control;
      try {
        if (!test) return [];
        const trace = coded.traceFor(!!watched.long && !control.looksAhead);
        const related = this.#enter(control, running, trace, streamTime);
        if (running.controls?.broken?.includes(name)) return [];
        const { holds, settledAt } = test(trace);
        if (!holds || !(settledAt < OPEN || (settledAt === OPEN && isOver))) return [];
        running.controls = { ...running.controls, broken: [...(running.controls?.broken ?? []), name] };
        const reason = `Control broken: ${name}${related.length ? `, with ${related.join(", ")}` : ""}`;
        return [{ control: name, reason, related }];
      } catch (error) {
        // A scan that failed may have taken half of an event.
        coded.scans.clear();
        this.#rules.failed(control, error);
        return [];
      }
    });
  }

  /** After a restart, they are read from the journal again. */
  #earlierRows({ id, prefix }: RunningCase): Row[] {
    const lines = prefix > 1 ? (this.#journal?.eventsOf(id).slice(-prefix, -1) ?? []) : [];
    return lines.map(recordOf).map((record) => {
      this.#storedReader.read(record);
      return this.#rules.caseLog.rowOf(this.#storedReader, record);
    });
  }

  /** Counts the case in the control's windows as soon as its values are known, and gives the cases that it is counted with. */
  #enter({ name, rule, tallies }: ReadControl, running: RunningCase, trace: Trace, streamTime: number): string[] {
    const related = tallies.flatMap((tally, place) => {
      // A changed rule starts with empty windows.
      const id = once(this.#ids, `${place} ${name}`, () => checksum(JSON.stringify([name, rule, place])).slice(0, 12));
      const entry = running.controls?.standings?.[id] ? undefined : tally.entryOf(trace);
      if (entry) {
        const now = Number.isFinite(streamTime) ? streamTime : entry.time;
        const tallied = { ...entry, tally: id, case: running.id, span: tally.span, now };
        this.#journal?.tallies?.add(tallied);
        const standing = this.#add(tallied);
        const kept = tally.passes(standing.total) ? standing : { ...standing, related: [] };
        running.controls = { ...running.controls, standings: { ...running.controls?.standings, [id]: kept } };
      }
      const standing = running.controls?.standings?.[id];
      tally.standingOf = () => standing;
      return standing?.related ?? [];
    });
    return [...new Set(related)];
  }

  #add(tallied: Tallied): Standing<string> {
    const windows = once(this.#windows, tallied.tally, () => new Windows<string>(tallied.span));
    return windows.add(tallied, tallied.case, tallied.now);
  }
}
