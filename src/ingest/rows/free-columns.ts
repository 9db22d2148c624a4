import { message, option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { chosenColumn, columnsNamedFor, type Role } from "../../log/column-names.ts";
import { findName, findWholeName } from "../../log/log.ts";
import type { ReadSettings } from "../settings.ts";
import type { TextRows } from "../table/table-source.ts";

/** The columns of a table that have no role yet, with the first rows to judge them by. */
export class FreeColumns {
  readonly names: readonly string[];
  readonly rows: TextRows;
  readonly settings: ReadSettings;
  readonly #free: Set<number>;
  readonly #values: string[][] = [];

  constructor(names: readonly string[], rows: TextRows, settings: ReadSettings) {
    this.names = names;
    this.rows = rows;
    this.settings = settings;
    this.#free = new Set([...names.keys()].filter((column) => !settings.isIgnored(names[column])));
  }

  get all(): number[] {
    return [...this.#free];
  }

  /** The filled cells of a column. */
  readonly values = (column: number): string[] => {
    this.#values[column] ??= this.rows.map((row) => row[column] ?? "").filter(Boolean);
    return this.#values[column];
  };

  take<Column extends number | undefined>(column: Column): Column {
    if (column !== undefined) this.#free.delete(column);
    return column;
  }

  /** Those whose names suggest `role`, likeliest first. */
  named(role: Role): number[] {
    return columnsNamedFor(role, this.names).filter((column) => this.#free.has(column));
  }

  /** Takes what the user chose for `role`, or else what an earlier log had: one column, or several as in "a+b". */
  told(role: "case" | "activity" | "time" | "start"): number[] {
    const { names, settings } = this;
    const chosen = settings.choices[`${role}Column`];
    const wanted = chosen ?? settings.remembered?.[`${role}Column`] ?? "";
    // A remembered column is not found by its bare name, under which XES's case and activity are one.
    const find = (name: string): number => (chosen === undefined ? findWholeName : findName)(names, name);
    const lists = role === "activity" ? [] : [wanted.split("+"), wanted.split(",")];
    const found = [[wanted], ...lists].map((parts) => parts.map(find)).find((places) => !places.includes(-1));
    if (chosen === undefined) return found?.every((at) => this.#free.has(at)) ? found.map((at) => this.take(at)) : [];
    const parts = lists.find(({ length }) => length > 1) ?? [chosen];
    const places = found ?? parts.map((part) => chosenColumn(settings.file, names, part.trim(), `${role}Column`));
    return places.map((at) => this.take(at));
  }

  /** Takes a column, and says that it was a guess. */
  guessed(role: Role, column: number | undefined): number | undefined {
    if (column === undefined) return undefined;
    const name = this.names[column];
    const wording = said`Took ${quoted(name)} as the ${role} column. If that is wrong, give ${option(`${role}Column`)}.`;
    this.settings.notices.push(message("column-guessed", wording, { role, column: name }));
    return this.take(column);
  }
}
