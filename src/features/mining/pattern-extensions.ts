/** The activities of some traces, end to end. */
export interface IndexedActivities {
  readonly activities: Int32Array;
  /** How many different activities there are. One more code stands for all rare ones. */
  readonly alphabet: number;
  /** For each code, its places among the activities. */
  readonly placesOf: readonly (readonly number[])[];
}

export function indexed(activities: readonly number[], alphabet: number): IndexedActivities {
  const placesOf = Array.from({ length: alphabet + 1 }, (): number[] => []);
  for (let at = 0; at < activities.length; at++) placesOf[activities[at]].push(at);
  return { activities: new Int32Array(activities), alphabet, placesOf };
}

/** Counts, in one trace at a time, how often each activity extends an occurrence of a pattern. */
export class ExtensionCounter {
  readonly counts: Int32Array;
  readonly #activities: Int32Array;
  readonly #pattern: readonly number[];
  readonly #inPattern: Uint8Array;
  /** For each activity, the latest occurrence in whose reach it was seen. */
  readonly #seenIn: Int32Array;
  readonly #extending: number[] = [];
  /** The places of the pattern's first activity, and how many of them lie in earlier traces. */
  readonly #firsts: readonly number[];
  #passed = 0;
  #occurrence = 0;

  constructor({ activities, alphabet, placesOf }: IndexedActivities, pattern: readonly number[]) {
    this.#activities = activities;
    this.#pattern = pattern;
    this.#firsts = pattern.length ? placesOf[pattern[0]] : [];
    this.counts = new Int32Array(alphabet + 1);
    this.#seenIn = new Int32Array(alphabet + 1);
    this.#inPattern = new Uint8Array(alphabet + 1);
    for (const activity of pattern) this.#inPattern[activity] = 1;
  }

  /** Takes each trace in turn, and returns the activities whose `counts` are not 0. */
  countIn(from: number, to: number): readonly number[] {
    while (this.#extending.length) this.counts[this.#extending.pop() as number] = 0;
    const firsts = this.#firsts;
    if (!this.#pattern.length) for (let at = from; at < to; at++) this.#count(this.#activities[at]);
    while (this.#passed < firsts.length && firsts[this.#passed] < to) this.#follow(firsts[this.#passed++] + 1, to);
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
