/**
 * What a cell's format shows its count of days as. A "clock" has hours, minutes or seconds and no date. An "elapsed"
 * format, such as [h]:mm, goes on counting past a day.
 */
export type Shown = "number" | "date" | "clock" | "elapsed";

/** The ranges of the built-in formats, those of East Asia and Thailand included. The first that fits counts. */
const BUILT_IN: readonly (readonly [from: number, to: number, Shown])[] = [
  [46, 46, "elapsed"],
  [79, 79, "elapsed"],
  [18, 21, "clock"],
  [45, 47, "clock"],
  [14, 22, "date"],
  [27, 36, "date"],
  [50, 58, "date"],
  [71, 81, "date"],
];
const DATE_TOKEN = /^(ss?|m{1,5}|hh?|[ap]m?|d{1,4}|a{3,5}|yy?|yyyy|ee?|eeee)$/;
const CLOCK_TOKEN = /^(ss?|mm?|hh?|[ap]m?)$/;

export function shownByBuiltIn(id: number): Shown {
  return BUILT_IN.find(([from, to]) => id >= from && id <= to)?.[2] ?? "number";
}

/** The first section that has nothing but parts of a date decides. Literal texts, colours and locales do not count. */
export function shownBy(format: string): Shown {
  const sections = format
    .toLowerCase()
    .replace(/"[^"]*"|\\./g, " ")
    .split(";");
  for (const section of sections) {
    const tokens = section
      .replace(/([smhd]\]?)[.,]0{1,3}/g, "$1")
      .replace(/\[([smhd]{1,2})\]|\[[^\]]*\]/g, "$1")
      .match(/[a-z0#?%]+/g);
    if (!tokens?.every((token) => DATE_TOKEN.test(token))) continue;
    if (/\[[smhd]{1,2}\]/.test(section)) return "elapsed";
    return tokens.every((token) => CLOCK_TOKEN.test(token)) && /[hs]/.test(tokens.join()) ? "clock" : "date";
  }
  return "number";
}
