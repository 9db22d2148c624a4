import { normalized } from "../core/words.ts";
import { visibleText } from "../log/id-spelling.ts";

function spellingOf(text: string): string {
  return normalized(visibleText(text)).toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
}

/** Finds texts among those of a plan: exactly or, failing that, in another letter case or spacing, or with a full stop. */
export class Vocabulary {
  readonly #exact: Map<unknown, number>;
  readonly #loose: Map<string, number>;

  constructor(known: readonly string[]) {
    this.#exact = new Map(known.map((text, place) => [text, place]));
    // The commonest come first, and win.
    this.#loose = new Map(known.map((text, place) => [spellingOf(text), place] as const).reverse());
  }

  exactly(value: unknown): number | undefined {
    return this.#exact.get(value);
  }

  /** -1 for an unseen text. */
  placeOf(text: string): number {
    return this.#exact.get(text) ?? this.#loose.get(spellingOf(text)) ?? -1;
  }
}
