/** No result depends on it. It keeps a file from being made of texts that all collide. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;

/** An index as plain data, which holds for the list that it was made of. */
export interface PlainIndex {
  readonly seed: number;
  readonly pairs: Int32Array;
}

/** Finds a text in a list, which may grow. A Map takes far longer over strings that it has not hashed before. */
export class TextIndex {
  readonly #texts: readonly string[];
  readonly #seed: number;
  /** Pairs of a hash and 1 more than a place in the list, which is 0 while the pair is free. At most half are taken. */
  #pairs: Int32Array;

  /** Of equal texts, the last is found. */
  constructor(texts: readonly string[], known?: PlainIndex) {
    this.#texts = texts;
    this.#seed = known?.seed ?? HASH_SEED;
    this.#pairs = known?.pairs ?? new Int32Array(2 ** Math.ceil(Math.log2(4 * texts.length + 32)));
    if (known) return;
    for (let place = 0; place < texts.length; place++) {
      const hash = hashOf(texts[place], this.#seed);
      this.#take(this.#pairOf(texts[place], hash), hash, place);
    }
  }

  get plain(): PlainIndex {
    return { seed: this.#seed, pairs: this.#pairs };
  }

  get size(): number {
    return this.#texts.length;
  }

  get(text: string): number | undefined {
    const taken = this.#pairs[this.#pairOf(text, hashOf(text, this.#seed)) + 1];
    return taken ? taken - 1 : undefined;
  }

  has(text: string): boolean {
    return this.get(text) !== undefined;
  }

  /** The place of `text`. If it is new, `append` must add it to the list and return its place. */
  placeOf(text: string, append: (text: string) => number): number {
    const hash = hashOf(text, this.#seed);
    const at = this.#pairOf(text, hash);
    if (this.#pairs[at + 1]) return this.#pairs[at + 1] - 1;
    const place = append(text);
    this.#take(at, hash, place);
    if (4 * place >= this.#pairs.length) this.#pairs = doubled(this.#pairs);
    return place;
  }

  /** The pair that holds `text`, or else the free one that would. */
  #pairOf(text: string, hash: number): number {
    const pairs = this.#pairs;
    let at = (hash << 1) & (pairs.length - 1);
    while (pairs[at + 1] && (pairs[at] !== hash || this.#texts[pairs[at + 1] - 1] !== text))
      at = (at + 2) & (pairs.length - 1);
    return at;
  }

  #take(at: number, hash: number, place: number): void {
    this.#pairs[at] = hash;
    this.#pairs[at + 1] = place + 1;
  }
}

function hashOf(text: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

function doubled(pairs: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * pairs.length);
  for (let from = 0; from < pairs.length; from += 2) {
    if (!pairs[from + 1]) continue;
    let at = (pairs[from] << 1) & (larger.length - 1);
    while (larger[at + 1]) at = (at + 2) & (larger.length - 1);
    larger[at] = pairs[from];
    larger[at + 1] = pairs[from + 1];
  }
  return larger;
}
