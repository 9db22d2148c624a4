import { sum } from "../../core/arrays.ts";

/** Waits are counted on a logarithmic scale that ends at the window's length, with this many bins for each doubling. */
const PER_DOUBLING = 6;
const BINS = 24 * PER_DOUBLING;
/** This share of the waits that were cut off counts as lasting, so that the last few do not speak for thousands. */
const DAMPING = 0.01;

/** How long cases stay silent after one kind of event: a life table, which allows for waits that the window cuts off. */
export class Waits {
  readonly #window: number;
  readonly #ended = new Int32Array(BINS);
  readonly #cutOff = new Int32Array(BINS);
  count = 0;

  constructor(window: number) {
    this.#window = window;
  }

  /** `ended` says that another event ended the wait, and not the edge of the window. */
  add(wait: number, ended: boolean): void {
    (ended ? this.#ended : this.#cutOff)[this.#binOf(wait)]++;
    this.count++;
  }

  /** Adds the waits of a table with the same window. */
  addAll(other: Waits): void {
    for (let bin = 0; bin < BINS; bin++) {
      this.#ended[bin] += other.#ended[bin];
      this.#cutOff[bin] += other.#cutOff[bin];
    }
    this.count += other.count;
  }

  /** The chance that a wait ends in each bin if it gets there. `usual` counts as one more wait, for rare activities. */
  hazards(usual?: Float64Array): Float64Array {
    const hazards = new Float64Array(BINS);
    for (let bin = 0, waiting = this.count, lost = 0; bin < BINS; bin++) {
      const ended = this.#ended[bin];
      const cutOff = this.#cutOff[bin];
      hazards[bin] = (ended + (usual ? usual[bin] : 0)) / (waiting - cutOff / 2 + 1 + DAMPING * lost);
      lost += cutOff;
      waiting -= ended + cutOff;
    }
    return hazards;
  }

  /** Waits that get no rarer towards the window's length are taken to go on for `mostDoublings` of it. */
  outlook(usual: Float64Array, mostDoublings: number): Outlook {
    const silent = survivalOf(this.hazards(usual));
    const [quarter, half, whole] = [2, 1, 0].map((doublings) => silent[BINS - doublings * PER_DOUBLING]);
    // The waits that end in the last two doublings are continued as a geometric series.
    const [earlier, later] = [quarter - half, half - whole];
    const doublings = later < earlier ? Math.min(mostDoublings, later / (earlier - later)) : mostDoublings;
    // One or two long waits may be slips, and show no trend.
    const trust = Math.max(0, 1 - 2 / sum(this.#ended.subarray(BINS - PER_DOUBLING)));
    const stops = Math.max(0, whole - trust * later * doublings);
    return { stops, goesOn: (silence) => 1 - stops / silent[this.#binOf(silence)] };
  }

  #binOf(wait: number): number {
    const bin = BINS + Math.floor(PER_DOUBLING * Math.log2(wait / this.#window));
    return bin > 0 ? Math.min(bin, BINS - 1) : 0;
  }
}

/** The chance that a wait gets to each bin, and past the last. */
function survivalOf(hazards: Float64Array): Float64Array {
  const silent = new Float64Array(BINS + 1);
  silent[0] = 1;
  for (let bin = 0; bin < BINS; bin++) silent[bin + 1] = silent[bin] * (1 - hazards[bin]);
  return silent;
}

export interface Outlook {
  /** The chance that no event ever follows. */
  readonly stops: number;
  /** The chance that one still follows after so long a silence. */
  goesOn(silence: number): number;
}
