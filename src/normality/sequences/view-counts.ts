import { withRoom } from "../../core/arrays.ts";
import type { CaseShare } from "./case-share.ts";
import { CountTree, ROOT, type StoredTree } from "./count-tree.ts";
import { RecentQuestions } from "./recent-questions.ts";
import { FLOW_VIEWS, Symbols, type ViewListener } from "./views.ts";

const DEPTHS = 4;

// Under a view's node lie its contexts, nested, and under each context its outcomes, whose symbols are negated.

/** Counts in how many cases each context has each outcome. A context counts the sum of its outcomes. */
export class ViewCounter {
  readonly #tree = new CountTree();
  readonly #recent = new RecentQuestions();
  /** For each recent question, its outcome's node under each context, and then 0. */
  readonly #nodes = new Int32Array(DEPTHS * RecentQuestions.SIZE);
  #latestCase: Int32Array = new Int32Array(1024);
  #cases = 0;
  #copies = 1;

  /** The case's flow counts for so many cases. */
  openCase(copies: number): void {
    this.#copies = copies;
    this.#cases++;
  }

  readonly hear: ViewListener = (view, outcome, first, second, third) => {
    if (outcome === Symbols.unknown) return;
    const from = DEPTHS * this.#recent.placeOf(view, outcome, first, second, third);
    if (this.#recent.isNew) this.#reach(from, outcome, [view, first, second, third]);
    const nodes = this.#nodes;
    const latestCase = this.#latestCase;
    const { count } = this.#tree;
    const cases = this.#cases;
    const copies = view < FLOW_VIEWS ? this.#copies : 1;
    for (let at = from; at < from + DEPTHS; at++) {
      const node = nodes[at];
      if (!node) return;
      if (latestCase[node] === cases) continue;
      count[node] += copies;
      latestCase[node] = cases;
    }
  };

  finish(): StoredTree {
    const { parent, symbol, count, size } = this.#tree;
    for (let node = ROOT + 1; node < size; node++) if (symbol[node] < 0) count[parent[node]] += count[node];
    return this.#tree.stored();
  }

  #reach(from: number, outcome: number, path: readonly number[]): void {
    for (let depth = 0, context = ROOT; depth < DEPTHS; depth++) {
      context = context && (depth === 0 || path[depth]) ? this.#tree.reach(context, path[depth]) : 0;
      this.#nodes[from + depth] = context && this.#tree.reach(context, -outcome);
    }
    this.#latestCase = withRoom(this.#latestCase, this.#tree.size);
  }
}

/** A model keeps only what this many cases share. What one case did alone would be taken off again anyway. */
export const LEAST_SHARED = 2;
const FAR_MORE = 5;
const UNSEEN_CHANCE = 1e-3;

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
  /** At the last call of `chanceOf`: the chance of the likeliest outcome, and that of its outcome without any context. */
  likeliest = 0;
  anywhere = 0;
  /** If set, it says what to take off instead. */
  readonly share?: CaseShare;
  readonly #tree: CountTree;
  /** For each context: what the shorter one counts for, in cases, and its commonest outcome. */
  readonly #backOff: Float32Array;
  readonly #commonest: Int32Array;
  readonly #recent = new RecentQuestions();
  readonly #answers = new Float64Array(3 * RecentQuestions.SIZE);

  constructor(stored: StoredTree, share?: CaseShare) {
    this.share = share;
    const tree = new CountTree().add(stored);
    this.#tree = tree;
    // Each case beyond those of the stored outcomes had an outcome of its own.
    const outcomes = new Float32Array(tree.count.subarray(0, tree.size));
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
    if (this.share) return this.#workOut(view, outcome, first, second, third);
    const at = 3 * this.#recent.placeOf(view, outcome, first, second, third);
    if (this.#recent.isNew) {
      this.#answers[at] = this.#workOut(view, outcome, first, second, third);
      this.#answers[at + 1] = this.likeliest;
      this.#answers[at + 2] = this.anywhere;
    }
    this.likeliest = this.#answers[at + 1];
    this.anywhere = this.#answers[at + 2];
    return this.#answers[at];
  }

  #workOut(view: number, outcome: number, first: number, second: number, third: number): number {
    const tree = this.#tree;
    let chance = UNSEEN_CHANCE;
    let likeliest = UNSEEN_CHANCE;
    this.anywhere = UNSEEN_CHANCE;
    for (let depth = 0, context = tree.find(ROOT, view); context; depth++) {
      const backOff = this.#backOff[context];
      const scale = 1 / (tree.count[context] - 1 + backOff);
      const node = tree.find(context, -outcome);
      const takenOff = this.share ? this.share.of(node) : 1;
      const others = Math.max(0, tree.count[node] - takenOff) + backOff * chance;
      chance = takenOff < 0 ? others / (1 / scale - takenOff) : others * scale;
      likeliest = (Math.max(0, tree.count[this.#commonest[context]] - 1) + backOff * likeliest) * scale;
      if (depth === 0) this.anywhere = chance;
      const symbol = depth === 0 ? first : depth === 1 ? second : depth === 2 ? third : Symbols.unknown;
      context = symbol && tree.find(context, symbol);
    }
    this.likeliest = likeliest;
    return chance;
  }

  /** Whether several cases have an outcome after a context, or after none, and far more have another. */
  isSharedButRare(view: number, outcome: number, near: number): boolean {
    const tree = this.#tree;
    const context = near ? tree.find(tree.find(ROOT, view), near) : tree.find(ROOT, view);
    const cases = tree.count[tree.find(context, -outcome)];
    return cases > 0 && FAR_MORE * cases <= tree.count[this.#commonest[context]];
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
