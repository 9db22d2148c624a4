import { withRoom } from "../../core/arrays.ts";
import { CountTree, ROOT, type StoredTree } from "./count-tree.ts";
import { Symbols, type ViewListener } from "./views.ts";

// Under a view's node lie its contexts, nested, and under each context its outcomes, whose symbols are negated.

/** Counts in how many cases each context has each outcome. A context counts the sum of its outcomes. */
export class ViewCounter {
  readonly tree = new CountTree();
  #latestCase: Int32Array = new Int32Array(1024);
  #cases = 0;

  openCase(): void {
    this.#cases++;
  }

  readonly hear: ViewListener = (view, outcome, first, second, third) => {
    if (outcome === Symbols.unknown) return;
    let context = this.#count(ROOT, view, outcome);
    if (!first) return;
    context = this.#count(context, first, outcome);
    if (!second) return;
    context = this.#count(context, second, outcome);
    if (third) this.#count(context, third, outcome);
  };

  #count(parent: number, symbol: number, outcome: number): number {
    const { tree } = this;
    const context = tree.reach(parent, symbol);
    const node = tree.reach(context, -outcome);
    if (node >= this.#latestCase.length) this.#latestCase = withRoom(this.#latestCase, node + 1);
    if (this.#latestCase[node] === this.#cases) return context;
    this.#latestCase[node] = this.#cases;
    tree.count[node]++;
    tree.count[context]++;
    return context;
  }
}

/** A model keeps only what this many cases share. What one case did alone would be taken off again anyway. */
export const LEAST_SHARED = 2;
const UNSEEN_CHANCE = 1e-3;

/** What one case has added to some counts, so that exactly that can be taken off for a damaged copy of it. */
export class CaseShare {
  /** While this holds, each count that is asked about is noted as one of the case's. */
  isNoting = false;
  /** So many other cases are taken to have the same damage, as those of one scheme do. */
  company = 0;
  readonly #noted = new Set<number>();

  openCase(): void {
    this.#noted.clear();
    this.isNoting = true;
  }

  of(count: number): number {
    if (this.isNoting) this.#noted.add(count);
    return this.isNoting || this.#noted.has(count) ? 1 : -this.company;
  }
}

/** How often an outcome followed one context, and what did so most often. */
export interface Tally {
  readonly cases: number;
  readonly of: number;
  readonly usual: number;
  readonly usualCases: number;
}

/**
 * The chance of an outcome, backing off from long contexts to short ones in the manner of Witten and Bell. One case is
 * taken off each count, so that a case that was counted cannot vouch for itself.
 */
export class ViewChances {
  /** The chance of the likeliest outcome at the last call of `chanceOf`. */
  likeliest = 0;
  /** If set, it says what to take off instead. */
  readonly share?: CaseShare;
  readonly #tree: CountTree;
  /** For each context: what the shorter one counts for, in cases, and its commonest outcome. */
  readonly #backOff: Float32Array;
  readonly #commonest: Int32Array;

  constructor(stored: StoredTree, share?: CaseShare) {
    this.share = share;
    const tree = new CountTree().add(stored);
    this.#tree = tree;
    // Each case beyond those of the stored outcomes had an outcome of its own.
    const outcomes = Float32Array.from(tree.count.subarray(0, tree.size));
    this.#commonest = new Int32Array(tree.size);
    for (let node = ROOT + 1; node < tree.size; node++) {
      if (tree.symbol[node] >= 0) continue;
      const context = tree.parent[node];
      outcomes[context] += 1 - tree.count[node];
      if (tree.count[node] > tree.count[this.#commonest[context]]) this.#commonest[context] = node;
    }
    this.#backOff = outcomes.map((count) => (count + 1) / 2);
  }

  chanceOf(view: number, outcome: number, first: number, second: number, third: number): number {
    const tree = this.#tree;
    let [chance, likeliest] = [UNSEEN_CHANCE, UNSEEN_CHANCE];
    for (let depth = 0, context = tree.find(ROOT, view); context; depth++) {
      const backOff = this.#backOff[context];
      const scale = 1 / (tree.count[context] - 1 + backOff);
      const node = tree.find(context, -outcome);
      const takenOff = this.share ? this.share.of(node) : 1;
      const others = Math.max(0, tree.count[node] - takenOff) + backOff * chance;
      chance = takenOff < 0 ? others / (1 / scale - takenOff) : others * scale;
      likeliest = (Math.max(0, tree.count[this.#commonest[context]] - 1) + backOff * likeliest) * scale;
      const symbol = depth === 0 ? first : depth === 1 ? second : depth === 2 ? third : Symbols.unknown;
      context = symbol && tree.find(context, symbol);
    }
    this.likeliest = likeliest;
    return chance;
  }

  /** The counts as they are, in the context that `contexts` spell out. */
  tally(view: number, outcome: number, ...contexts: number[]): Tally {
    const tree = this.#tree;
    const context = contexts.reduce((node, symbol) => tree.find(node, symbol), tree.find(ROOT, view));
    const usual = this.#commonest[context];
    const cases = tree.count[tree.find(context, -outcome)];
    return { cases, of: tree.count[context], usual: -tree.symbol[usual], usualCases: tree.count[usual] };
  }
}
