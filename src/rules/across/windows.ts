/** What one case adds to the cases that share its key. */
export interface Entry {
  readonly key: string;
  readonly time: number;
  readonly value: number;
  /** The event that brought it, from 1. */
  readonly position: number;
}

/** How a case stood among those with its key when it came. */
export interface Standing<Case> {
  readonly position: number;
  /** Over the window, the case itself included. */
  readonly total: number;
  /** The latest others in the window, oldest first. */
  readonly related: readonly Case[];
}

interface Window<Case> {
  readonly entries: { readonly time: number; readonly value: number; readonly owner: Case }[];
  first: number;
  total: number;
}

const MOST_RELATED = 10;
/** Totals are kept in millionths, so that adding and taking off leaves no rounding behind. */
const PARTS = 1e6;

/** Running totals by key over a span of time. An entry costs the same, however many share its key. */
export class Windows<Case> {
  readonly #span: number;
  readonly #byKey = new Map<string, Window<Case>>();
  #sweepAt = 1024;

  constructor(span: number) {
    this.#span = span;
  }

  get keys(): number {
    return this.#byKey.size;
  }

  /** Entries come in the order of time. Of a stream that has reached `now`, one may come late. */
  add({ key, time, value, position }: Entry, owner: Case, now = time): Standing<Case> {
    if (time < now - this.#span) return { position, total: value, related: [] };
    if (this.#byKey.size >= this.#sweepAt) this.#sweep(now);
    const window = this.#byKey.get(key) ?? { entries: [], first: 0, total: 0 };
    this.#byKey.set(key, window);
    const { entries } = window;
    const latest = Math.max(time, now);
    while (window.first < entries.length && entries[window.first].time < latest - this.#span)
      window.total -= entries[window.first++].value;
    if (2 * window.first >= entries.length) {
      entries.splice(0, window.first);
      window.first = 0;
    }
    if (!entries.length) window.total = 0;
    const related = entries.slice(Math.max(window.first, entries.length - MOST_RELATED)).map((entry) => entry.owner);
    entries.push({ time: latest, value: Math.round(value * PARTS), owner });
    window.total += Math.round(value * PARTS);
    return { position, total: window.total / PARTS, related };
  }

  #sweep(now: number): void {
    for (const [key, { entries }] of this.#byKey)
      if (entries[entries.length - 1].time < now - this.#span) this.#byKey.delete(key);
    this.#sweepAt = Math.max(1024, 2 * this.#byKey.size);
  }
}
