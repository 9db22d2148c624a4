const BITS = 14;
const NUMBERS = 5;

/** Gives each question to a view a place, at which its answer can be kept. Most events ask what many have asked before. */
export class RecentQuestions {
  static readonly SIZE = 1 << BITS;
  /** Whether the last question took its place over from another, so that what is kept there is not its answer. */
  isNew = false;
  readonly #asked = new Int32Array(NUMBERS << BITS).fill(-1);

  placeOf(view: number, outcome: number, first: number, second: number, third: number): number {
    const mixed = Math.imul(Math.imul((outcome << 5) + view, 0x9e3779b1) + first, 0x85ebca6b);
    const place = Math.imul(Math.imul(mixed + second, 0xc2b2ae35) + third, 0x27d4eb2f) >>> (32 - BITS);
    const asked = this.#asked;
    const at = NUMBERS * place;
    this.isNew =
      asked[at] !== view ||
      asked[at + 1] !== outcome ||
      asked[at + 2] !== first ||
      asked[at + 3] !== second ||
      asked[at + 4] !== third;
    if (this.isNew) {
      asked[at] = view;
      asked[at + 1] = outcome;
      asked[at + 2] = first;
      asked[at + 3] = second;
      asked[at + 4] = third;
    }
    return place;
  }
}
