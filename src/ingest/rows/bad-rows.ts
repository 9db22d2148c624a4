import { InputError } from "../../core/errors.ts";
import { type Fields, type Message, message, option, said, type Wording, worded } from "../../core/messages.ts";
import { counted, quoted, thousands } from "../../core/words.ts";
import { lineError } from "../line-error.ts";
import { type Cell, cellText, isFilled } from "../table/cells.ts";

/** What keeps one row from being an event. It is no error yet, since a file may have a million. */
export interface RowFault {
  readonly code: string;
  readonly problem: string;
  readonly remedy: string | Wording;
  readonly fields: Fields;
}

interface BadRow extends RowFault {
  readonly line: number;
}

export function faultError(file: string, line: number, { code, problem, remedy, fields }: RowFault): InputError {
  return lineError(code, file, line, said`${problem}. ${remedy}`, fields);
}

export function missingValue(what: string, column: string): RowFault {
  const problem = `the row has no ${what} in ${quoted(column)}`;
  return { code: "missing-value", problem, remedy: "Fill it in, or remove the row.", fields: { column } };
}

/** The fault of a row that ends before a column that is `needed`, or has values beyond the last of `names`. */
export function widthFault(
  cells: readonly Cell[],
  names: readonly string[],
  needed: readonly number[],
): RowFault | undefined {
  const tooShort = cells.length <= Math.max(...needed);
  if (!tooShort && !cells.slice(names.length).some(isFilled)) return undefined;
  const remedy = tooShort
    ? `Fill in ${quoted(names[cells.length])} and what follows, or remove the row.`
    : "Put quotes around values that hold the separator.";
  const problem = `the row ${quoted(cells.map(cellText).join(" | "))} has ${cells.length} of ${names.length} columns`;
  return { code: "wrong-row-width", problem, remedy, fields: { cells: cells.length, columns: names.length } };
}

const MOST_NAMED = 5;

/** Counts the rows that cannot be read, and keeps the first few. */
export class BadRows {
  readonly #named: BadRow[] = [];
  #count = 0;
  #unreadTimes = 0;
  /** Rows that look like totals, and how many events came before them. They are bad only if another follows. */
  #totals = { rows: [] as BadRow[], events: 0 };

  /** `events` have been read so far. */
  add(fault: RowFault, line: number, events: number, isTotal: boolean): void {
    this.#settleTotals(events);
    if (isTotal && this.#totals.rows.length < MOST_NAMED) this.#totals.rows.push({ ...fault, line });
    else this.#record({ ...fault, line });
  }

  /** Refuses the file, or else adds the notices and returns how many bad rows were left out. */
  finish(file: string, events: number, maySkip: boolean, notices: Message[]): number {
    this.#settleTotals(events);
    const totals = this.#totals.rows.map(({ line }) => line);
    if (totals.length)
      notices.push(
        message("total-skipped", `Skipped the totals or remarks on line ${totals.join(" and ")}.`, { lines: totals }),
      );
    const [count, named] = [this.#count, this.#named.sort((a, b) => a.line - b.line)];
    if (!count) return 0;
    const fields = { file, badRows: count, lines: named.map(({ line }) => line) };
    const rest = count > named.length ? counted(count - named.length, "more row") : undefined;
    // If most times cannot be read, the few that can are likely misread.
    const canGoOn = events > 0 && this.#unreadTimes <= events;
    if (maySkip && canGoOn) {
      const list = [...named.map(({ line, problem }) => `line ${line}: ${problem}`), ...(rest ? [`and ${rest}`] : [])];
      notices.push(message("bad-rows-skipped", `Left out ${counted(count, "bad row")}: ${list.join("; ")}.`, fields));
      return count;
    }
    const remedies = named.map(({ remedy }) => worded(message("", remedy)));
    const lines = named.flatMap(({ line, problem, remedy }, at) => {
      const told = remedies.indexOf(remedies[at]) < at ? "" : said` ${remedy}`;
      return said`${at ? "\n" : ""}${file}, line ${line}: ${problem}.${told}`;
    });
    const others = rest ? `\n${rest} cannot be read, ${thousands(count)} in all.` : "";
    const skip = said`\nTo go on without ${count > 1 ? "these rows" : "this row"}, add ${option("skipBadRows")}.`;
    const [first] = named;
    throw new InputError(first.code, said`${lines}${others}${canGoOn ? skip : ""}`, {
      ...fields,
      line: first.line,
      ...first.fields,
    });
  }

  #settleTotals(events: number): void {
    if (events === this.#totals.events) return;
    for (const row of this.#totals.rows) this.#record(row);
    this.#totals = { rows: [], events };
  }

  #record(row: BadRow): void {
    this.#count++;
    if ("value" in row.fields) this.#unreadTimes++;
    if (this.#named.length < MOST_NAMED) this.#named.push(row);
  }
}
