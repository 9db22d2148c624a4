import { type Kept, TABLES, type Table } from "../../context/records.ts";
import type { CaseRecord } from "../engine/running-case.ts";

/** JSON cannot hold this character unescaped, so it can part lines without their being escaped in turn. */
const SEPARATOR = "\x1e";

type Head = {
  readonly cases: (CaseRecord | string)[];
  readonly records: [Table, [string, Kept | null][]][];
  readonly dropped: string[];
  readonly added: [id: string, count: number][];
};

/** What some events changed in a journal. A later change to a case or a record takes the place of an earlier one. */
export class Changes {
  /** Null stands for one that was forgotten. */
  readonly cases = new Map<string, CaseRecord | null>();
  readonly records = new Map(TABLES.map((table) => [table, new Map<string, Kept | null>()]));
  /** The cases that have lost their earlier events, and the events that cases have had since. */
  readonly dropped = new Set<string>();
  readonly added = new Map<string, string[]>();

  static parse(text: string): Changes {
    const [changes, parts] = [new Changes(), text.split(SEPARATOR)];
    const { cases, records, dropped, added }: Head = JSON.parse(parts[0]);
    for (const record of cases)
      if (typeof record === "string") changes.cases.set(record, null);
      else changes.cases.set(record.id, record);
    for (const [table, entries] of records) changes.records.set(table, new Map(entries));
    for (const id of dropped) changes.dropped.add(id);
    let next = 1;
    for (const [id, count] of added) {
      changes.added.set(id, parts.slice(next, next + count));
      next += count;
    }
    return changes;
  }

  /** One text, from which `parse` gives the same changes. */
  toText(): string {
    const head: Head = { cases: [], records: [], dropped: [...this.dropped], added: [] };
    const parts = [""];
    for (const [id, record] of this.cases) head.cases.push(record ?? id);
    for (const [table, records] of this.records) head.records.push([table, [...records]]);
    for (const [id, lines] of this.added) {
      head.added.push([id, lines.length]);
      for (const line of lines) parts.push(line);
    }
    parts[0] = JSON.stringify(head);
    return parts.join(SEPARATOR);
  }

  addEvent(id: string, line: string): void {
    if (!this.added.get(id)?.push(line)) this.added.set(id, [line]);
  }

  dropEvents(id: string): void {
    this.dropped.add(id);
    this.added.delete(id);
  }

  /** The events of a case, given those that it had before these changes. */
  eventsOf(id: string, before: () => readonly string[]): readonly string[] {
    return [...(this.dropped.has(id) ? [] : before()), ...(this.added.get(id) ?? [])];
  }

  /** Takes in the changes that came next. */
  append(later: Changes): void {
    for (const [id, record] of later.cases) this.cases.set(id, record);
    for (const [table, records] of this.records)
      for (const [key, record] of later.records.get(table) ?? []) records.set(key, record);
    for (const id of later.dropped) this.dropEvents(id);
    for (const [id, lines] of later.added) for (const line of lines) this.addEvent(id, line);
  }
}
