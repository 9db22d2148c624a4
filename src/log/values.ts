import { once } from "../core/once.ts";
import { normalized } from "../core/words.ts";
import type { Attribute } from "./log.ts";

export type DecimalMark = "." | ",";

const NO_NUMBER = /^(|-+|\?|na|n\/a|#n\/a|n\.a\.|null|none|nil|nan|missing|unknown|[+-]?inf(inity)?)$/i;
/** A formula that failed, as a spreadsheet saves it in CSV. In a workbook such a cell is read as empty too. */
const FORMULA_ERROR = /^#(div\/0!|value!|ref!|num!|null!|name\?)$/i;
const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const UNIT = /^([+-]?)\s*(?:[$€£¥]|EUR|USD|GBP|CHF)\s*|(?<!\s)\s*(?:[$€£¥%]|EUR|USD|GBP|CHF)$/g;
const GROUPED: Record<DecimalMark, RegExp> = {
  ".": /^[+-]?[1-9]\d{0,2}(,\d{2,3})*(,\d{3})(\.\d+)?$/,
  ",": /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/,
};

/** Whether `text` is one of the usual ways to leave a number out. */
export function standsForNoNumber(text: string): boolean {
  return NO_NUMBER.test(text) || FORMULA_ERROR.test(text);
}

/** Reads a number as people write it: with grouping, a currency, or an accountant's minus. NaN if it is none. */
export function parseNumber(text: string, mark: DecimalMark): number {
  let plain = text;
  if (mark === "," || !PLAIN.test(text)) {
    plain = normalized(text)
      .replace("−", "-")
      .replace(/^\((.*)\)$|^(.*\d)-$/, "-$1$2")
      .replace(UNIT, "$1")
      .replace(/(?<=\d)[\s'’](?=\d{3}(\D|$))/g, "");
    if (GROUPED[mark].test(plain)) plain = plain.replaceAll(mark === "." ? "," : ".", "");
    else if (mark === "," && plain.includes(".")) return Number.NaN;
    if (mark === ",") plain = plain.replace(",", ".");
    if (!PLAIN.test(plain)) return Number.NaN;
  }
  const value = Number(plain);
  return Number.isFinite(value) ? value : Number.NaN;
}

const parsed = { ".": new WeakMap<object, Float64Array>(), ",": new WeakMap<object, Float64Array>() };

/** The number that each code of an attribute stands for; NaN where it is missing or text. Callers share the array. */
export function numbersOf({ texts, decimalMark }: Pick<Attribute, "texts" | "decimalMark">): Float64Array {
  return once(parsed[decimalMark], texts, () => {
    const numbers = new Float64Array(texts.length);
    for (let code = 0; code < texts.length; code++) numbers[code] = parseNumber(texts[code], decimalMark);
    return numbers;
  });
}

/** Takes over what `numbersOf` gave for the same column in another thread or run. */
export function adoptNumbers({ texts, decimalMark }: Attribute, numbers: Float64Array): void {
  once(parsed[decimalMark], texts, () => numbers);
}

/** One spelling for a category that tools save in several: TRUE and true, 537 and 537.0. */
export function categoryOf(text: string): string {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase();
  return text.replace(/^(-?\d+)[.,]0$/, "$1");
}
