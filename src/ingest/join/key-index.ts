import { idSpelling } from "../../log/id-spelling.ts";

/** Between the parts of a key of several columns. No export has it in an id. */
export const PART_MARK = "\x1f";

const SEVERAL = -1;

export function shownKey(key: string): string {
  return key.replaceAll(PART_MARK, " + ");
}

function spelled(key: string): string {
  return key.includes(PART_MARK) ? key.split(PART_MARK).map(idSpelling).join(PART_MARK) : idSpelling(key);
}

/** Whether two keys that match do so only without their letter case. */
export function differInCase(key: string, found: string): boolean {
  return key !== found && spelled(key) !== spelled(found);
}

function leadingZeros(key: string): string {
  return String(key.split(PART_MARK).map((part) => /^(?:=")?(0*)/.exec(part)?.[1]));
}

/** Finds the keys of one file among those of another, which may spell 17 as 17.0 or 0017. Places start at 1. */
export class KeyIndex {
  readonly keys: string[] = [""];
  readonly #places = new Map<string, number>();
  /** Filled only once a key is not found as it is written. */
  readonly #bySpelling = new Map<string, number>();
  #spelledUpTo = 1;
  #mayIgnoreCase = false;
  #byLowerCase?: Map<string, number>;

  /** Lets JDOE find jdoe, unless letter case keeps some keys apart. Call it once all keys are added. */
  allowAnyCase(): this {
    this.#mayIgnoreCase = true;
    return this;
  }

  /** The place of the key, which is added if it is new. */
  add(key: string): number {
    let place = this.#places.get(key);
    if (place === undefined) {
      place = this.keys.push(key) - 1;
      this.#places.set(key, place);
    }
    return place;
  }

  /** 0 if the key is not there, or if it could be either of two. */
  placeOf(key: string): number {
    const exact = key ? this.#places.get(key) : 0;
    if (exact !== undefined) return exact;
    for (; this.#spelledUpTo < this.keys.length; this.#spelledUpTo++) {
      const spelling = spelled(this.keys[this.#spelledUpTo]);
      this.#bySpelling.set(spelling, this.#bySpelling.has(spelling) ? SEVERAL : this.#spelledUpTo);
    }
    return Math.max(0, this.#bySpelling.get(spelled(key)) ?? this.#placeInAnyCase(key));
  }

  #placeInAnyCase(key: string): number {
    if (!this.#mayIgnoreCase) return 0;
    this.#byLowerCase ??= new Map(Array.from(this.#bySpelling, ([text, place]) => [text.toLowerCase(), place]));
    if (this.#byLowerCase.size < this.#bySpelling.size) return 0;
    return this.#byLowerCase.get(spelled(key).toLowerCase()) ?? 0;
  }

  /** The places of all keys of a file. If that file has both 7 and 007, they are two keys, and 007 does not find 7. */
  placesOf(keys: readonly string[]): Int32Array {
    const places = Int32Array.from(keys, (key) => this.placeOf(key));
    const isTaken = new Uint8Array(this.keys.length);
    for (const [at, place] of places.entries()) if (this.keys[place] === keys[at]) isTaken[place] = 1;
    return places.map((place, at) => {
      const [found, key] = [this.keys[place], keys[at]];
      return place && isTaken[place] && found !== key && leadingZeros(found) !== leadingZeros(key) ? 0 : place;
    });
  }
}
