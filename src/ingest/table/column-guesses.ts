// What a column is for, judged by its values where no name tells.
import { wordsOf } from "../../core/words.ts";
import type { TextRows } from "./table-source.ts";

function best(columns: readonly number[], merit: (column: number) => number): number | undefined {
  const merits = columns.map(merit);
  const top = Math.max(0, ...merits);
  return top > 0 ? columns[merits.indexOf(top)] : undefined;
}

export function mostVaried(columns: readonly number[], values: (column: number) => string[]): number | undefined {
  return best(columns, (column) => new Set(values(column)).size);
}

export function isIdName(name: string): boolean {
  return wordsOf(name).some((word) => /^(id|no|nr|number|key|case)$/.test(word));
}

/** Case ids repeat, but have many values, and are often named as an id or stand first. */
export function likeliestCase(columns: number[], names: readonly string[], values: (column: number) => string[]) {
  return best(columns, (column) => {
    const cells = values(column);
    const distinct = new Set(cells).size;
    if (distinct > 0.9 * cells.length || cells.some((cell) => /^\d+[.,]\d+$/.test(cell))) return 0;
    return distinct * (isIdName(names[column]) ? 4 : 1) * (column === 0 ? 4 : 1);
  });
}

/** Activities are words that change within a case, and do so in a few recurring steps. */
export function likeliestActivity(columns: number[], caseColumn: number, rows: TextRows): number | undefined {
  return best(columns, (column) => {
    const latest = new Map<string, string>();
    const steps: string[] = [];
    for (const row of rows) {
      const [id, value = ""] = [row[caseColumn], row[column]];
      const before = latest.get(id);
      if (before !== undefined && before !== value && /\p{L}/u.test(value)) steps.push(`${before}\n${value}`);
      latest.set(id, value);
    }
    return steps.length && steps.length / Math.sqrt(new Set(steps).size);
  });
}
