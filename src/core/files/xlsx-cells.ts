// The XML of a workbook's cells and of their styles, as ECMA-376 defines it.
import { cut } from "../words.ts";

/** A time in ISO 8601, which a workbook holds as a date. */
export interface Moment {
  readonly iso: string;
}

export type Value = string | number | Moment | undefined;

const DAY = 86_400_000;
const MOST_CHARACTERS = 32_767;
const DAYS_TO_1970 = 25_569;
/** Excel counts a 29 February 1900, so earlier dates are off, and it ends with the year 9999. */
const DAYS = { first: 61, last: 2_958_465 };

/** `quotePrefix` keeps a text such as =1+1 from becoming a formula when someone edits its cell. */
const STYLES = {
  plain: { format: 0, font: 0, more: "" },
  text: { format: 0, font: 0, more: 'quotePrefix="1"' },
  wrapped: { format: 0, font: 0, more: 'quotePrefix="1"' },
  heading: { format: 0, font: 1, more: 'quotePrefix="1"' },
  title: { format: 0, font: 2, more: 'quotePrefix="1"' },
  link: { format: 0, font: 3, more: 'quotePrefix="1"' },
  count: { format: 3, font: 0, more: "" },
  money: { format: 4, font: 0, more: "" },
  share: { format: 10, font: 0, more: "" },
  date: { format: 164, font: 0, more: "" },
};
export type Style = keyof typeof STYLES;
const STYLE_NUMBERS = Object.fromEntries(Object.keys(STYLES).map((name, at) => [name, at]));

export interface Cell {
  readonly value: Value;
  readonly style?: Style;
}

const FONTS = [
  '<sz val="11"/>',
  '<b/><sz val="11"/>',
  '<b/><sz val="14"/>',
  '<u/><sz val="11"/><color rgb="FF23418F"/>',
];

export const STYLE_SHEET = `<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>\
<fonts count="${FONTS.length}">${FONTS.map((font) => `<font>${font}<name val="Calibri"/></font>`).join("")}</fonts>\
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>\
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>\
<cellXfs count="${Object.keys(STYLES).length}">${Object.entries(STYLES)
  .map(
    ([name, { format, font, more }]) =>
      `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyAlignment="1" ${more}><alignment vertical="top" wrapText="${Number(name === "wrapped")}"/></xf>`,
  )
  .join("")}</cellXfs>\
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>`;

const ENTITIES: Record<string, string | undefined> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\r": "&#13;",
};

/** What XML cannot hold is written as _x0001_, and so is an underscore that would be taken for the start of that. */
export function escaped(text: string): string {
  return text.replace(
    /[&<>"\ufffe\uffff\p{Cs}]|[^\P{Cc}\t\n]|_(?=x[0-9a-fA-F]{4})/gu,
    (found) => ENTITIES[found] ?? `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );
}

/** Such as "A" for 0 and "AA" for 26. */
export function columnName(column: number): string {
  return (column < 26 ? "" : columnName(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

export function cellXml({ value, style }: Cell, reference: string): string {
  if (value === undefined || value === "") return "";
  const number = (written: number, as: Style): string =>
    `<c r="${reference}" s="${STYLE_NUMBERS[as]}"><v>${written}</v></c>`;
  if (typeof value === "number" && Number.isFinite(value)) return number(value, style ?? "plain");
  if (typeof value === "object") {
    // A spreadsheet knows no zones, so a date is on the clock that it was written in.
    const days = Date.parse(value.iso.replace(/(T[\d:.]+).*/, "$1Z")) / DAY + DAYS_TO_1970;
    if (days >= DAYS.first && days < DAYS.last + 1) return number(days, "date");
  }
  const text = cut(typeof value === "object" ? value.iso : String(value), MOST_CHARACTERS);
  return `<c r="${reference}" s="${STYLE_NUMBERS[style ?? "text"]}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;
}
