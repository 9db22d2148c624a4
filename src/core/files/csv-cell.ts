const FORMULA_START = /^'*[=+\-@\t\r]/;

/** A user's text as one CSV cell. An apostrophe keeps a spreadsheet from running it as a formula. */
export function csvCell(text: string): string {
  const inert = FORMULA_START.test(text) && !/^-\d+$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Takes off the apostrophe that `csvCell` put on. */
export function withoutFormulaGuard(text: string): string {
  return text.startsWith("'") && FORMULA_START.test(text) ? text.slice(1) : text;
}

/** Six decimals, and more near 0 and 1, so that sorting by the cell keeps the order of the scores. */
export function scoreDecimals(score: number): number {
  const distance = Math.min(score, 1 - score);
  return distance >= 1e-3 ? 6 : distance >= 1e-6 ? 9 : distance >= 1e-9 ? 12 : 15;
}

export function scoreCell(score: number): string {
  return score.toFixed(scoreDecimals(score));
}
