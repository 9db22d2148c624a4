import { parseNumber } from "../../log/values.ts";
import { looksLikeDate } from "../time/timestamps.ts";
import type { RowFault } from "./bad-rows.ts";

export const TOTALS: RowFault = {
  code: "total-row",
  problem: "the row holds totals",
  remedy: "Remove it.",
  fields: {},
};

const TOTAL =
  /^[-*=\s]*((grand|sub|overall|report|end) ?)?(total\w{0,2}|sum|summ?[ae]|somme|count|average|gesamt\w*|ergebnis|\w*totaal|result|razem|celkem|yhteensä|i alt|toplam|összesen|Σ|[合総总小][計计]|합계|итого)(?!\p{L})|^\*+$/iu;

/** A report's last words, alone in their row: "7 rows", "Page 1 of 1". A row that is cut short after its id has fewer. */
const REMARK = /^(\d+ (rows?|records?)( .*)?|[^\d\s;,|]+( [^\s;|]+){2,})$/i;

/** Whether a case id is the word that a report puts before its totals. */
export function isTotalLabel(id: string): boolean {
  return id.length < 16 && /^((grand )?totals?|summe|gesamt(summe|ergebnis)?):?$/i.test(id);
}

/** Whether a row of trimmed cells is a remark, or sums up others: it says so, or it has numbers and nothing in the columns `keys`. */
export function looksLikeTotal(row: readonly string[], keys: readonly number[]): boolean {
  const filled = row.filter(Boolean);
  const isNumber = (text: string): boolean => Number.isFinite(parseNumber(text, ".") || parseNumber(text, ","));
  const mayBeTotal =
    (filled.length === 1 && REMARK.test(filled[0])) ||
    TOTAL.test(filled[0]?.slice(0, 80) ?? "") ||
    (keys.every((column) => !row[column]) && filled.some(isNumber));
  return mayBeTotal && !filled.some(looksLikeDate);
}
