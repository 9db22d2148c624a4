import { gathered } from "../../core/arrays.ts";
import { visibleText, withoutFormula } from "../../log/id-spelling.ts";
import type { TextColumn } from "../../log/log.ts";
import { TextCodes } from "./text-column.ts";

/** A value as a person sees it in a spreadsheet. */
export function shownText(text: string): string {
  return visibleText(withoutFormula(text));
}

/** A column with each text in the form that `spell` gives it. Texts that become equal get one code. */
export function respelled(column: TextColumn, spell: (text: string) => string): TextColumn {
  if (column.texts.every((text) => spell(text) === text)) return column;
  const merged = new TextCodes("");
  const codes = Int32Array.from(column.texts, (text) => merged.codeOf(spell(text)));
  return { codes: gathered(codes, column.codes), texts: merged.texts };
}
