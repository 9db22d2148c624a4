import { readFileSync } from "node:fs";
import type { NumberArray } from "../core/arrays.ts";
import { builtFile } from "../core/built-file.ts";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";

type KernelName =
  | ("lossGradients" | "linearMargins" | "linearGradient")
  | ("setUpBlocks" | "setUpSlots" | "setUpTrees" | "setUpBag" | "weighCases" | "drawBag" | "growTree")
  | ("setUpForest" | "treeMargins")
  | ("addProduct" | "addSparseProduct" | "addScaled" | "addRows" | "fillRows" | "transpose")
  | ("tanhForward" | "tanhBackward" | "multiply" | "drawDropout" | "adam")
  | ("columnMoments" | "normalise" | "normaliseBackward" | "lstmForward" | "lstmBackward");

/** Arrays must lie in the workspace, and are passed by address. The signatures are in `kernels/`. */
type Kernel = (...args: (number | boolean | NumberArray)[]) => number;

interface ArrayKind<T> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const PAGE = 1 << 16;
const MOST_PAGES = 1 << 16;
/** Kernels read and write whole vectors, so each array is followed by this many bytes of zeros. */
const PADDING = 64;

let compiled: WebAssembly.Module | undefined;

/** Compiles the kernels on first use, unless that call hands over those that another thread has compiled. */
export function compiledKernels(handedOver?: WebAssembly.Module): WebAssembly.Module {
  compiled ??= handedOver ?? new WebAssembly.Module(readFileSync(builtFile("kernels.wasm")));
  return compiled;
}

/** The memory of one thread's kernels, handed out like a stack. */
export class Workspace {
  readonly run: Record<KernelName, Kernel>;
  // Growing a shared memory leaves earlier views of it usable, which a plain one does not.
  readonly #memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  #top = PAGE;
  #resident?: { owner: object; copies: readonly NumberArray[] };

  constructor() {
    const { exports } = new WebAssembly.Instance(compiledKernels(), { env: { memory: this.#memory } });
    const byAddress =
      (kernel: (...args: unknown[]) => number): Kernel =>
      (...args) =>
        kernel(...args.map((arg) => (typeof arg === "object" ? arg.byteOffset : arg)));
    const kernels = Object.entries(exports).map(([name, kernel]) => [name, byAddress(kernel as () => number)]);
    this.run = Object.fromEntries(kernels);
  }

  floats(length: number): Float32Array {
    return this.#allocate<Float32Array>(Float32Array, length);
  }

  ints(length: number): Int32Array {
    return this.#allocate<Int32Array>(Int32Array, length);
  }

  doubles(length: number): Float64Array {
    return this.#allocate<Float64Array>(Float64Array, length);
  }

  /** Bytes that are not cleared, so that those never written take no memory. */
  room(bytes: number): Uint8Array {
    return this.#allocate<Uint8Array>(Uint8Array, bytes, false);
  }

  copy<T extends NumberArray>(source: T): T {
    const copy = this.#allocate(source.constructor as ArrayKind<T>, source.length, false);
    copy.set(source);
    return copy;
  }

  /** Copies of a predictor's arrays that stay until another predictor's are wanted. Call it outside any scope. */
  resident(owner: object, arrays: readonly NumberArray[]): readonly NumberArray[] {
    if (this.#resident?.owner !== owner) {
      this.#top = PAGE;
      this.#resident = { owner, copies: arrays.map((array) => this.copy(array)) };
    }
    return this.#resident.copies;
  }

  /** Runs `work`, which must not wait, and then frees all that it allocated. Results must be copied out. */
  scope<T>(work: (workspace: Workspace) => T): T {
    const top = this.#top;
    try {
      return work(this);
    } finally {
      this.#top = top;
    }
  }

  #allocate<T>(kind: ArrayKind<T>, length: number, zeroed = true): T {
    const start = this.#top;
    const end = start + length * kind.BYTES_PER_ELEMENT;
    const top = Math.ceil(end / PADDING + 1) * PADDING;
    if (top > MOST_PAGES * PAGE) {
      throw new InputError(
        "too-much-memory",
        said`This needs over 4 GB for one learner. Use fewer ${option("prefixes")}, cases or columns (${option("ignore")}).`,
      );
    }
    const missing = top - this.#memory.buffer.byteLength;
    if (missing > 0) this.#memory.grow(Math.ceil(missing / PAGE));
    const from = zeroed ? start : end;
    new Uint8Array(this.#memory.buffer, from, top - from).fill(0);
    this.#top = top;
    return new kind(this.#memory.buffer, start, length);
  }
}

let workspace: Workspace | undefined;

export function ownWorkspace(): Workspace {
  workspace ??= new Workspace();
  return workspace;
}

export function inWorkspace<T>(work: (workspace: Workspace) => T): T {
  return ownWorkspace().scope(work);
}
