/** How an export keeps a spreadsheet from turning 0017 into 17. */
const FORMULA_TEXT = /^="([^"]*)"$/;
const ODD_SPACE = /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g;
/** Joiners (U+200C, U+200D) are left, since they change how Persian and Indic words are written. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/** Putting piled accents in order takes quadratic time. */
const LONGEST_NAME = 1000;

/** A name or id without what nobody can see: odd spaces are plain ones, and each accent is one with its letter. */
export function visibleText(text: string): string {
  if (text.length > LONGEST_NAME || !/[^ -~]/.test(text)) return text.trim();
  return text.replace(INVISIBLE, "").replace(ODD_SPACE, " ").normalize("NFC").trim();
}

/** The text in a cell such as ="0017", or else the cell. */
export function withoutFormula(text: string): string {
  return text[0] === "=" ? (FORMULA_TEXT.exec(text)?.[1] ?? text) : text;
}

/**
 * The form under which ids from two files count as the same: 17, 17.0, 0017 and ="0017" all give 17, since tools add
 * the decimal and drop the zeros. One file may keep such ids apart. So look for the exact id first, and use this form
 * only where it leads to a single id.
 */
export function idSpelling(text: string): string {
  const id = withoutFormula(visibleText(text));
  return /^0*([1-9]\d*|0)(?:[.,]0{1,2}|\.0{4,})?$/.exec(id)?.[1] ?? id;
}
