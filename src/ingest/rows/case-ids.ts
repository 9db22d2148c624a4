import { type Message, message } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { withoutFormula } from "../../log/id-spelling.ts";
import type { TextColumn } from "../../log/log.ts";
import { respelled, shownText } from "../columns/respelled.ts";
import { type Cell, cellText } from "../table/cells.ts";
import type { CodedRows } from "../table/coded-rows.ts";
import { isTotalLabel } from "./total-rows.ts";

const EQUALS = "=".charCodeAt(0);

/** Whether a cell shows nothing. */
export function isBlank(cell: Cell): boolean {
  if (typeof cell !== "string") return cell === null;
  const first = cell ? cell.charCodeAt(0) : 0;
  return !(first > 32 && first < 127 && first !== EQUALS) && !shownText(cell.trim()).trim();
}

/** Whether a column has a blank cell, or one that heads totals, in any of the rows. Each distinct text is looked at once. */
export function hasOddKey({ texts, cells, starts }: CodedRows, column: number): boolean {
  const seen = new Uint8Array(texts.length);
  for (let row = 0; row < starts.length; row++) {
    const text = cells[starts[row] + column];
    if (!seen[text] && (isBlank(texts[text]) || isTotalLabel(texts[text]))) return true;
    seen[text] = 1;
  }
  return false;
}

/** The id of a case that several cells make up, such as 4500021+10. Quotes keep 1+2 and 3 apart from 1 and 2+3. */
export function joinedId(parts: readonly Cell[]): string {
  return parts
    .map((cell) => withoutFormula(cellText(cell).trim()))
    .map((text) => (/[+"]/.test(text) ? JSON.stringify(text) : text))
    .join("+");
}

/** The cases in a column of ids, and the place of each event's case. */
export function casesIn(column: TextColumn, notices: Message[]): { caseIds: string[]; caseOfEvent: Int32Array } {
  const { codes, texts } = respelled(column, withoutFormula);
  const mangled = texts.find((id) => id.length < 24 && /^\d[.,]\d+E\+\d+$|^"\d[.,]\d+E\+\d+"/.test(id));
  if (mangled) {
    const warning = `A spreadsheet has rounded case ids such as ${quoted(mangled)}, which merges cases. Export the log again.`;
    notices.push(message("rounded-ids", warning, { id: mangled }));
  }
  return { caseIds: texts.slice(1), caseOfEvent: placesOfCodes(codes) };
}

/** A loop is several times as fast as `map`. */
function placesOfCodes(codes: Int32Array): Int32Array {
  const places = new Int32Array(codes.length);
  for (let event = 0; event < codes.length; event++) places[event] = codes[event] - 1;
  return places;
}
