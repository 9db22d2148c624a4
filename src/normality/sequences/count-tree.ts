import { withRoom } from "../../core/arrays.ts";

/** A tree as plain data. A parent comes before its children. */
export interface StoredTree {
  readonly parent: Int32Array;
  readonly symbol: Int32Array;
  readonly count: Int32Array;
}

/** Node 0 stands for any node that is not there. Its count is 0, and it has no children. */
export const ROOT = 1;

/** Counts by paths of whole numbers. Trees of parts of a log add up to that of the whole. */
export class CountTree {
  parent: Int32Array = new Int32Array(1024);
  symbol: Int32Array = new Int32Array(1024);
  count: Int32Array = new Int32Array(1024);
  size = ROOT + 1;
  /** Open addressing, at most half full. */
  #table = new Int32Array(2048);

  /** The child of a node, or 0. */
  find(parent: number, symbol: number): number {
    return this.#table[this.#slotOf(parent, symbol)];
  }

  /** The child of a node, which is added if it is not there. */
  reach(parent: number, symbol: number): number {
    const slot = this.#slotOf(parent, symbol);
    if (this.#table[slot]) return this.#table[slot];
    const node = this.size++;
    if (node === this.parent.length) {
      this.parent = withRoom(this.parent, this.size);
      this.symbol = withRoom(this.symbol, this.size);
      this.count = withRoom(this.count, this.size);
    }
    this.parent[node] = parent;
    this.symbol[node] = symbol;
    this.#table[slot] = node;
    if (2 * this.size > this.#table.length) this.#makeRoom(2 * this.size);
    return node;
  }

  add({ parent, symbol, count }: StoredTree): this {
    this.#makeRoom(this.size + parent.length);
    const nodeOf = new Int32Array(parent.length).fill(ROOT);
    for (let at = ROOT + 1; at < parent.length; at++) {
      nodeOf[at] = this.reach(nodeOf[parent[at]], symbol[at]);
      this.count[nodeOf[at]] += count[at];
    }
    return this;
  }

  stored(): StoredTree {
    const [parent, symbol, count] = [this.parent, this.symbol, this.count].map((array) => array.slice(0, this.size));
    return { parent, symbol, count };
  }

  #makeRoom(nodes: number): void {
    if (2 * nodes <= this.#table.length) return;
    this.#table = new Int32Array(2 ** Math.ceil(Math.log2(2 * nodes)));
    for (let at = ROOT + 1; at < this.size; at++) this.#table[this.#slotOf(this.parent[at], this.symbol[at])] = at;
  }

  #slotOf(parent: number, symbol: number): number {
    const table = this.#table;
    const mixed = Math.imul(Math.imul(parent, 0x9e3779b1) + symbol, 0x85ebca6b);
    for (let slot = (mixed ^ (mixed >>> 15)) & (table.length - 1); ; slot = (slot + 1) & (table.length - 1)) {
      const node = table[slot];
      if (!node || (this.parent[node] === parent && this.symbol[node] === symbol)) return slot;
    }
  }
}

/** Without the nodes whose count is below `least`. No node may count more than its parent. */
export function pruned(tree: StoredTree, least: number): StoredTree {
  const [parent, symbol, count, placeOf] = Array.from({ length: 4 }, () => new Int32Array(tree.count.length));
  placeOf[ROOT] = ROOT;
  let size = ROOT + 1;
  for (let node = ROOT + 1; node < placeOf.length; node++) {
    if (tree.count[node] < least) continue;
    parent[size] = placeOf[tree.parent[node]];
    symbol[size] = tree.symbol[node];
    count[size] = tree.count[node];
    placeOf[node] = size++;
  }
  return { parent: parent.slice(0, size), symbol: symbol.slice(0, size), count: count.slice(0, size) };
}
