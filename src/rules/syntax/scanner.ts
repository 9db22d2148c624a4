import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { spanOf } from "../../ingest/time/timestamps.ts";
import type { Name } from "../scope.ts";

/** A doubled quote stands for one. Word processors put in the curly kinds. */
export const QUOTED = /^(?:"((?:[^"]|"")*)"|'([^']*)'|[“„]([^”“]*)[”“]|‘([^’]*)’)/;
const SPAN = /^[\d.]+\s*[a-z]+/i;
const MOST_DEPTH = 200;

/** A name as a rule must have it to be taken as it stands. */
export const inQuotes = (text: string): string => `"${text.replaceAll('"', '""').replace(/[\r\n]+/g, " ")}"`;

/** Takes the text of a rule from the front. */
export class Scanner {
  rest: string;
  #depth = 0;

  constructor(text: string) {
    // Names are matched whatever their spacing, and looking ahead over a very long gap takes quadratic time.
    this.rest = text.trim().replace(/\s{40,}/g, " ");
  }

  take(pattern: RegExp): RegExpExecArray | undefined {
    const match = pattern.exec(this.rest) ?? undefined;
    if (match) this.skip(match[0].length);
    return match;
  }

  skip(length: number): void {
    this.rest = this.rest.slice(length).trimStart();
  }

  need(pattern: RegExp, what: string): RegExpExecArray {
    const match = this.take(pattern);
    if (match) return match;
    throw this.expected(what);
  }

  quoted(): string | undefined {
    const [, doubled, ...others] = this.take(QUOTED) ?? [];
    return doubled?.replaceAll('""', '"') ?? others.find((text) => text !== undefined);
  }

  /** A name in quotes, or else what `bare` matches. */
  name(bare: RegExp, what = "a name"): Name {
    const isExact = this.take(/^exactly\s+(?=")/i) !== undefined;
    const text = this.quoted();
    return text === undefined
      ? { text: this.need(bare, what)[0].trim(), isQuoted: false }
      : { text, isQuoted: true, isExact };
  }

  /** The names up to the bracket that closes `opener`, which has been taken. */
  list(opener: string): Name[] {
    const closer = "}])"["{[(".indexOf(opener)];
    const bare = new RegExp(`^[^,\\${closer}]+`);
    const names = [this.name(bare)];
    while (this.take(/^,/)) names.push(this.name(bare));
    this.need(new RegExp(`^\\${closer}`), `"${closer}"`);
    return names;
  }

  /** One name, or several in braces. */
  names(bare: RegExp, what?: string): Name[] {
    return this.take(/^\{/) ? this.list("{") : [this.name(bare, what)];
  }

  /** The activities in square brackets, of which the first has been taken. */
  bracketed(): Name[] {
    if (!this.take(/^\{/)) return this.list("[");
    const names = this.list("{");
    this.need(/^\]/, '"]"');
    return names;
  }

  /** In milliseconds, if a span of time comes next. */
  takeSpan(): number | undefined {
    const span = spanOf(SPAN.exec(this.rest)?.[0] ?? "");
    if (Number.isNaN(span)) return undefined;
    this.take(SPAN);
    return span;
  }

  span(): number {
    const span = this.takeSpan();
    if (span !== undefined) return span;
    throw this.expected("a time in seconds, minutes, hours, days or weeks, such as 30 days");
  }

  nested<T>(read: () => T): T {
    if (++this.#depth > MOST_DEPTH) throw this.expected("fewer levels of parentheses");
    const inner = read();
    this.#depth--;
    return inner;
  }

  expected(what: string, example = "Response[Order, Pay] within 30 days"): InputError {
    const place = this.rest ? `at ${quoted(this.rest)}` : "at its end";
    return new InputError("rule-syntax", `The rule needs ${what} ${place}. An example: ${example}`, {
      expected: what,
      rest: this.rest,
    });
  }
}
