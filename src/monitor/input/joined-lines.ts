import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import { listed } from "../../core/words.ts";
import { eventJoiner } from "../../ingest/join/event-joiner.ts";
import type { EventRecord } from "../../ingest/read-log.ts";
import { findName, type Layout } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { withFields } from "./record.ts";

export interface JoinOptions {
  /** Tables in place of those that the model's log was joined with, each as FILE or KEY=FILE. */
  readonly join?: readonly string[];
}

/** Adds the columns of a model's joined tables to events. They go into the line, which is what a service stores. */
export class JoinedLines {
  /** Of each table that the model remembers and that is not there, why. The events must then bring its columns. */
  readonly missing: readonly InputError[];
  readonly #columns: readonly string[];
  readonly #join?: (event: EventRecord) => EventRecord;

  static async open(layout: Layout, options: JoinOptions): Promise<JoinedLines> {
    const missing: InputError[] = [];
    for (let joins = layout.joins ?? []; joins.length; ) {
      try {
        return new JoinedLines(layout, missing, await eventJoiner({ ...layout, joins }, { join: options.join }));
      } catch (error) {
        if (!(error instanceof InputError) || error.code !== "joined-file-missing") throw error;
        missing.push(error);
        joins = joins.filter(({ file }) => file !== error.fields.file);
      }
    }
    if (options.join?.length && !layout.joins?.length)
      throw new InputError(
        "model-without-joins",
        said`The model was trained without ${option("join")}, so it reads no joined table. Drop the option, or train with it.`,
      );
    return new JoinedLines(layout, missing);
  }

  private constructor(layout: Layout, missing: readonly InputError[], join?: (event: EventRecord) => EventRecord) {
    this.missing = missing;
    this.#columns = joinedColumns(layout);
    this.#join = join;
  }

  /** A line that is no event stays as it is, to be refused where it is read. */
  add(lines: readonly string[]): readonly string[] {
    const join = this.#join;
    if (!join) return lines;
    return lines.map((line) => {
      const event = eventIn(line);
      const added = event ? Object.entries(join(event)).filter(([name, value]) => value !== event[name]) : [];
      return added.length ? withFields(line, Object.fromEntries(added)) : line;
    });
  }

  /** For a service, which cannot know at its start whether its events will bring the columns. */
  notices(): Message[] {
    return this.missing.map(({ fields }) => {
      const problem = `The model takes ${listed(fields.columns as string[])} from ${fields.file}, which was not read`;
      const text = said`${problem}. Unless the events have these columns, name the table with ${option("join")}.`;
      return message("joined-file-missing", text, fields);
    });
  }

  /** Refuses input that starts without the columns of a missing table. */
  checkBrought(firstLines: readonly string[]): void {
    if (!this.missing.length) return;
    const names = [...new Set(firstLines.flatMap((line) => Object.keys(eventIn(line) ?? {})))];
    for (const error of this.missing)
      if ((error.fields.columns as string[]).every((column) => findName(names, column) < 0)) throw error;
  }

  /** Tables are read only at the start, so that a model which is sent to a server cannot make it open a file. */
  checkSuccessor({ layout }: Model): void {
    const columns = joinedColumns(layout).filter((column) => !this.#columns.includes(column));
    if (!columns.length) return;
    const problem = `This model takes ${listed(columns)} from a joined table, which the monitor has not read`;
    throw new InputError("model-with-other-joins", `${problem}. Restart the monitor with this model.`, { columns });
  }
}

function joinedColumns({ joins = [] }: Layout): string[] {
  return joins.flatMap(({ columns }) => columns);
}

function eventIn(line: string): EventRecord | undefined {
  try {
    const value = JSON.parse(line);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
