/** 12345 as "12,345". Spelled out here because loading Intl takes longer than reading a small log. */
export function thousands(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A number to three digits, or to the unit if it has more. */
export function amount(value: number): string {
  return Math.abs(value) >= 1000 ? thousands(value) : String(Number(value.toPrecision(3)));
}

const TIME_UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

/** A span of milliseconds in its largest unit, such as "3.5 d". */
export function lasting(milliseconds: number): string {
  const [unit, size] = TIME_UNITS.find(([, length]) => Math.abs(milliseconds) >= length) ?? TIME_UNITS[3];
  const count = milliseconds / size;
  return `${Math.abs(count) < 10 ? Number(count.toFixed(1)) : thousands(count)} ${unit}`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${thousands(count)} ${count === 1 ? noun : plural}`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(share > 0 && share < 0.095 ? 1 : 0)}%`;
}

/** A user's value inside a message: short, quoted, and with control characters made visible. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 77)}...` : text);
}

/** A text of at most `most` UTF-16 units. One that was longer ends in "…", and never in half a character. */
export function cut(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function listed(texts: readonly string[], most = 5): string {
  const shown = texts.slice(0, most).map(quoted).join(", ");
  return texts.length > most ? `${shown} and ${thousands(texts.length - most)} more` : shown;
}

const PILED_ACCENTS = /[\p{M}\p{Grapheme_Extend}]{32}/u;

/** One form for characters that look alike. No language piles up accents, which take quadratic time to put in order. */
export function normalized(text: string): string {
  return text.length > 1000 && PILED_ACCENTS.test(text) ? text : text.normalize("NFKC");
}

/** A name without letter case, spaces or punctuation, so that "Case ID" meets "case_id". */
export function folded(name: string): string {
  return normalized(name)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

/** The words of a name, also of one in camelCase. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}]+/u)
    .filter(Boolean);
}

/** The candidates that share the most letter pairs with `text`, for a "did you mean". */
export function nearest(text: string, candidates: readonly string[], most = 3): string[] {
  const pairsOf = (name: string): string[] => Array.from(name.slice(1), (_, at) => name.slice(at, at + 2));
  const wanted = new Set(pairsOf(folded(text)));
  const likeness = (candidate: string): number => {
    const pairs = pairsOf(folded(candidate));
    return pairs.filter((pair) => wanted.has(pair)).length / (pairs.length + wanted.size + 1);
  };
  return candidates
    .map((candidate) => ({ candidate, likeness: likeness(candidate) }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

/** A sentence to follow the news that `text` is not among the candidates. */
export function nearestInWords(text: string, candidates: readonly string[]): string {
  return candidates.length ? `The nearest are ${listed(nearest(text, candidates))}.` : "It has none at all.";
}
