/** A generator for one purpose. What other purposes draw under the same seed cannot change what it gives. */
export function randomFor(purpose: string, seed = 1): Random {
  let state = seed;
  for (const letter of purpose) state = new Random(state ^ letter.charCodeAt(0)).seed();
  return new Random(state);
}

/** A small seeded generator (SplitMix32). Every random draw in offpath comes from one of these. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed | 0;
    this.#state = this.seed();
  }

  /** 32 fresh bits, fit to seed another generator. */
  seed(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  }

  /** From 0 up to, but not including, 1. */
  uniform(): number {
    return this.seed() / 2 ** 32;
  }

  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** Shuffles in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const held = items[last];
      items[last] = items[other];
      items[other] = held;
    }
    return items;
  }
}
