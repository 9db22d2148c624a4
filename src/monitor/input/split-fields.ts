import { joinedId } from "../../ingest/rows/case-ids.ts";
import { momentIn } from "../../ingest/time/clock-columns.ts";
import type { TimeFormat } from "../../ingest/time/time-format.ts";
import type { Layout, SplitTime } from "../../log/log.ts";
import { textOf } from "./field-values.ts";

/** Joins a case id or a time that an event gives in several fields, as the training log did. */
export class SplitFields {
  /** The columns that hold such parts. */
  readonly columns: readonly string[];
  readonly #idColumns: readonly string[];
  readonly #values: unknown[];

  constructor({ caseColumn, splitTime, splitStart }: Layout) {
    this.#idColumns = caseColumn.includes("+") ? caseColumn.split("+") : [];
    const ofTimes = [splitTime, splitStart].flatMap((split) => [split?.date, split?.clock, split?.half]);
    this.columns = [...new Set([...this.#idColumns, ...ofTimes.filter((name) => name !== undefined)])];
    this.#values = this.columns.map(() => undefined);
  }

  clear(): void {
    if (this.#values.length) this.#values.fill(undefined);
  }

  /** `part` is a place in `columns`. The field with that very name wins over one in another spelling. */
  take(part: number, key: string, value: unknown): void {
    if (this.#values[part] === undefined || key === this.columns[part]) this.#values[part] = value;
  }

  /** Undefined if the event lacks a part. */
  caseId(): string | undefined {
    const parts = this.#idColumns.map((name) => textOf(this.#valueOf(name)));
    return parts.length && parts.every(Boolean) ? joinedId(parts) : undefined;
  }

  /** Undefined if the event lacks a part. */
  time(split: SplitTime | undefined, format: TimeFormat): unknown {
    if (!split) return undefined;
    const { date, clock, half, clockUnit } = split;
    const parts = [date, clock, half].map((name) => (name === undefined ? "" : this.#valueOf(name)));
    if (parts.includes(undefined)) return undefined;
    const moment = { column: 0, clock: clock ? 1 : undefined, half: half ? 2 : undefined, clockUnit };
    return momentIn(parts.map(textOf), moment, format) || undefined;
  }

  #valueOf(column: string): unknown {
    return this.#values[this.columns.indexOf(column)];
  }
}
