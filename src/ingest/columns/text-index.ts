/** No result depends on it. It keeps a file from being made of texts that all collide. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;

/** Finds a text in a growing list. A Map takes far longer over strings that it has not hashed before. */
export class TextIndex {
  /** The empty text comes first, and is never looked for. */
  readonly texts: string[] = [""];
  /** Pairs of a hash and a place in `texts`, which is 0 while the pair is free. At most half are taken. */
  #pairs = new Int32Array(32);

  /** The place of `text`. If it is new, what `admit` returns for it is added to the list. */
  placeOf(text: string, admit: (text: string) => string): number {
    const pairs = this.#pairs;
    const hash = hashOf(text);
    let at = (hash << 1) & (pairs.length - 1);
    for (; pairs[at + 1]; at = (at + 2) & (pairs.length - 1))
      if (pairs[at] === hash && this.texts[pairs[at + 1]] === text) return pairs[at + 1];
    const place = this.texts.push(admit(text)) - 1;
    pairs[at] = hash;
    pairs[at + 1] = place;
    if (4 * place >= pairs.length) this.#pairs = doubled(pairs);
    return place;
  }
}

function hashOf(text: string): number {
  let hash = HASH_SEED;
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
