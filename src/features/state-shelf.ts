import type { CaseState } from "./state.ts";

/** A box holds this many pairs of a key and a number, and then the link to the next box of its case. */
const PAIRS = 15;
const BOX = PAIRS + 1;
const SLAB_BITS = 12;
const IN_SLAB = (1 << SLAB_BITS) - 1;
/** Keys from 0 are places in a state's values. Below this one they are the activities that a person has done. */
const END = -1;

export const NO_BOX = -1;

/**
 * Keeps the states of many cases between their events: only what is not 0, in chains of boxes outside the heap.
 * Boxes of one size never fragment, and the garbage collector never sees them.
 */
export class StateShelf {
  readonly #keys: Int32Array[] = [];
  readonly #numbers: Float64Array[] = [];
  #boxes = 0;
  #free = NO_BOX;
  /** Where the next pair goes. */
  #box = 0;
  #at = 0;

  /** Writes `state` over the chain that starts at `first`, or into a new one. Returns its first box. */
  put(state: CaseState, first: number): number {
    const { values, touched, touchedCount, doneBy } = state;
    const start = first === NO_BOX ? this.#newBox() : first;
    this.#box = start;
    this.#at = 0;
    for (let at = 0; at < touchedCount; at++)
      if (values[touched[at]] !== 0) this.#add(touched[at], values[touched[at]]);
    for (let place = state.features; place < values.length; place++)
      if (values[place] !== 0) this.#add(place, values[place]);
    for (const [person, activities] of doneBy) for (const activity of activities) this.#add(END - 1 - activity, person);
    this.#add(END, state.events);
    return start;
  }

  /** Fills `state`, which must be fresh, from a chain. */
  take(first: number, state: CaseState): void {
    for (let box = first; ; box = this.#linkOf(box)) {
      const keys = this.#keys[box >> SLAB_BITS];
      const numbers = this.#numbers[box >> SLAB_BITS];
      for (let at = (box & IN_SLAB) * BOX, end = at + PAIRS; at < end; at++) {
        const key = keys[at];
        if (key >= state.features) state.values[key] = numbers[at];
        else if (key >= 0) state.set(key, numbers[at]);
        else if (key === END) {
          state.events = numbers[at];
          return;
        } else {
          const done = state.doneBy.get(numbers[at] | 0);
          if (done) done.push(END - 1 - key);
          else state.doneBy.set(numbers[at] | 0, [END - 1 - key]);
        }
      }
    }
  }

  release(first: number): void {
    if (first === NO_BOX) return;
    let last = first;
    while (this.#linkOf(last) !== NO_BOX) last = this.#linkOf(last);
    this.#link(last, this.#free);
    this.#free = first;
  }

  #add(key: number, value: number): void {
    if (this.#at === PAIRS) {
      if (this.#linkOf(this.#box) === NO_BOX) this.#link(this.#box, this.#newBox());
      this.#box = this.#linkOf(this.#box);
      this.#at = 0;
    }
    const place = (this.#box & IN_SLAB) * BOX + this.#at++;
    this.#keys[this.#box >> SLAB_BITS][place] = key;
    this.#numbers[this.#box >> SLAB_BITS][place] = value;
  }

  #newBox(): number {
    const box = this.#free === NO_BOX ? this.#boxes++ : this.#free;
    if (box === this.#free) this.#free = this.#linkOf(box);
    if (box >> SLAB_BITS === this.#keys.length) {
      this.#keys.push(new Int32Array(BOX << SLAB_BITS));
      this.#numbers.push(new Float64Array(BOX << SLAB_BITS));
    }
    this.#link(box, NO_BOX);
    return box;
  }

  #linkOf(box: number): number {
    return this.#keys[box >> SLAB_BITS][(box & IN_SLAB) * BOX + PAIRS];
  }

  #link(box: number, next: number): void {
    this.#keys[box >> SLAB_BITS][(box & IN_SLAB) * BOX + PAIRS] = next;
  }
}
