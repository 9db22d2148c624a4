import { withRoom } from "../../core/arrays.ts";
import type { CaseState } from "./case-state.ts";

/** A box holds this many words, and then the link to the next box of its case. */
const WORDS = 31;
const BOX = WORDS + 1;
const SLAB_BITS = 13;
const IN_SLAB = (1 << SLAB_BITS) - 1;

/**
 * An entry's first word has its kind in the lowest two bits, and a place in the next 19. A small count takes the top
 * 11 bits, any other number two more words, and a person who has done the activity at that place one more.
 */
const [COUNT, NUMBER, PERSON] = [0, 1, 2];
const PLACES = (1 << 19) - 1;
const MOST_COUNT = (1 << 11) - 1;

const number = new Float64Array(1);
const halves = new Int32Array(number.buffer);

export const NO_BOX = -1;

/**
 * Keeps the states of many cases between their events: only what is not 0, in chains of boxes outside the heap.
 * Boxes of one size never fragment, and the garbage collector never sees them.
 */
export class PackedStates {
  readonly #slabs: Int32Array[] = [];
  #boxes = 0;
  #free = NO_BOX;
  /** One state in a row: its length, its number of events, and its entries. */
  #words = new Int32Array(1024);

  /** Writes `state` over the chain that starts at `first`, or into a new one. Returns its first box. */
  put(state: CaseState, first: number): number {
    const length = this.#pack(state);
    const words = this.#words;
    const start = first === NO_BOX ? this.#newBox() : first;
    for (let box = start, from = 0; ; box = this.#linkOf(box)) {
      const slab = this.#slabs[box >> SLAB_BITS];
      for (let at = (box & IN_SLAB) * BOX, end = Math.min(length, from + WORDS); from < end; )
        slab[at++] = words[from++];
      if (from === length) return start;
      if (this.#linkOf(box) === NO_BOX) this.#link(box, this.#newBox());
    }
  }

  /** Fills `state`, which must be fresh, from a chain. */
  take(first: number, state: CaseState): void {
    const words = this.#words;
    const length = this.#slabs[first >> SLAB_BITS][(first & IN_SLAB) * BOX];
    for (let box = first, to = 0; to < length; box = this.#linkOf(box)) {
      const slab = this.#slabs[box >> SLAB_BITS];
      for (let at = (box & IN_SLAB) * BOX, end = Math.min(length, to + WORDS); to < end; ) words[to++] = slab[at++];
    }
    state.events = words[1];
    for (let at = 2; at < length; ) {
      const word = words[at++];
      const place = (word >> 2) & PLACES;
      if ((word & 3) === PERSON) {
        state.done.add(words[at++], place);
        continue;
      }
      number[0] = word >>> 21;
      if ((word & 3) === NUMBER) {
        halves[0] = words[at++];
        halves[1] = words[at++];
      }
      state.restore(place, number[0]);
    }
  }

  release(first: number): void {
    if (first === NO_BOX) return;
    let last = first;
    while (this.#linkOf(last) !== NO_BOX) last = this.#linkOf(last);
    this.#link(last, this.#free);
    this.#free = first;
  }

  #pack({ values, features, touched, touchedCount, done, events }: CaseState): number {
    const entries = touchedCount + values.length - features;
    this.#words = withRoom(this.#words, 2 + 3 * entries + 2 * done.count);
    const words = this.#words;
    let length = 2;
    for (let at = 0; at < entries; at++) {
      const place = at < touchedCount ? touched[at] : features + at - touchedCount;
      const value = values[place];
      if (value === 0) continue;
      if (value === (value & MOST_COUNT)) words[length++] = (value << 21) | (place << 2) | COUNT;
      else {
        number[0] = value;
        words[length++] = (place << 2) | NUMBER;
        words[length++] = halves[0];
        words[length++] = halves[1];
      }
    }
    for (let at = 0; at < done.count; at++) {
      words[length++] = (done.activities[at] << 2) | PERSON;
      words[length++] = done.people[at];
    }
    words[0] = length;
    words[1] = events;
    return length;
  }

  #newBox(): number {
    const box = this.#free === NO_BOX ? this.#boxes++ : this.#free;
    if (box === this.#free) this.#free = this.#linkOf(box);
    if (box >> SLAB_BITS === this.#slabs.length) this.#slabs.push(new Int32Array(BOX << SLAB_BITS));
    this.#link(box, NO_BOX);
    return box;
  }

  #linkOf(box: number): number {
    return this.#slabs[box >> SLAB_BITS][(box & IN_SLAB) * BOX + WORDS];
  }

  #link(box: number, next: number): void {
    this.#slabs[box >> SLAB_BITS][(box & IN_SLAB) * BOX + WORDS] = next;
  }
}
