/** Counts, in one trace at a time, how often each activity extends an occurrence of a pattern. */
export class ExtensionCounter {
  readonly counts: Int32Array;
  readonly #activities: Int32Array;
  readonly #pattern: readonly number[];
  readonly #inPattern: Uint8Array;
  /** For each activity, the latest occurrence in whose reach it was seen. */
  readonly #seenIn: Int32Array;
  readonly #extending: number[] = [];
  #occurrence = 0;

  constructor(activities: Int32Array, alphabet: number, pattern: readonly number[]) {
    this.#activities = activities;
    this.#pattern = pattern;
    this.counts = new Int32Array(alphabet + 1);
    this.#seenIn = new Int32Array(alphabet + 1);
    this.#inPattern = new Uint8Array(alphabet + 1);
    for (const activity of pattern) this.#inPattern[activity] = 1;
  }

  /** Returns the activities whose `counts` are not 0. */
  countIn(from: number, to: number): readonly number[] {
    for (const activity of this.#extending) this.counts[activity] = 0;
    this.#extending.length = 0;
    const activities = this.#activities;
    const [first] = this.#pattern;
    for (let at = from; at < to; at++) {
      if (first === undefined) this.#count(activities[at]);
      else if (activities[at] === first) this.#follow(at + 1, to);
    }
    return this.#extending;
  }

  /** Follows the pattern from after its first activity. An activity can extend it only if it is not in its gaps. */
  #follow(from: number, to: number): void {
    const pattern = this.#pattern;
    const occurrence = ++this.#occurrence;
    for (let at = from, matched = 1; at < to; at++) {
      const activity = this.#activities[at];
      const complete = matched === pattern.length;
      if (complete && this.#seenIn[activity] !== occurrence) this.#count(activity);
      if (!this.#inPattern[activity]) this.#seenIn[activity] = occurrence;
      else if (complete || activity !== pattern[matched++]) return;
    }
  }

  #count(activity: number): void {
    if (this.counts[activity]++ === 0) this.#extending.push(activity);
  }
}
