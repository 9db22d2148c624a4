import { normalized } from "../core/words.ts";
import { visibleText } from "../log/id-spelling.ts";

function spellingOf(text: string): string {
  return normalized(visibleText(text)).toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
}

/** Finds texts among those of a plan: exactly or, failing that, in another letter case or spacing, or with a full stop. */
export class Vocabulary {
  readonly #exact: Map<unknown, number>;
  readonly #known: readonly string[];
  /** Made when a text first needs it. */
  #loose?: Map<string, number>;

  constructor(known: readonly string[]) {
    this.#known = known;
    this.#exact = new Map();
    for (let place = 0; place < known.length; place++) this.#exact.set(known[place], place);
  }

  exactly(value: unknown): number | undefined {
    return this.#exact.get(value);
  }

  /** -1 for an unseen text. */
  placeOf(text: string): number {
    const exact = this.#exact.get(text);
    if (exact !== undefined) return exact;
    // The commonest come first, and win.
    this.#loose ??= new Map(this.#known.map((known, place) => [spellingOf(known), place] as const).reverse());
    return this.#loose.get(spellingOf(text)) ?? -1;
  }
}
