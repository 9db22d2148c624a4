import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../core/built-file.ts";
import { COUNTER, guessedPart, type Part, type PartedFile } from "./file-parts.ts";

/** So many parts may be split before their turn, which bounds the memory that they take. */
const AHEAD = 12;

/** Has the parts of a file split by whichever thread is free, this one included, and hands them over in order. */
export class SharedParts {
  readonly #file: PartedFile;
  readonly #counters = new Int32Array(new SharedArrayBuffer(8));
  readonly #workers: Worker[];
  readonly #ready = new Map<number, Part>();
  #hasFailed = false;
  #wake = (): void => {};

  constructor(file: PartedFile, workers: number) {
    this.#file = file;
    const options = { workerData: { file, counters: this.#counters }, execArgv: [], env: {} };
    this.#workers = Array.from({ length: workers }, () =>
      new Worker(builtFile("js/split-worker.js"), options)
        .on("message", ([index, part]: [number, Part]) => {
          this.#ready.set(index, part);
          this.#wake();
        })
        .on("error", () => {
          this.#hasFailed = true;
          this.#wake();
        }),
    );
  }

  /** Undefined once a thread has failed. The caller then splits the part itself, and meets the cause if it lasts. */
  async take(index: number): Promise<Part | undefined> {
    const [counters, file] = [this.#counters, this.#file];
    const limit = Math.min(index + AHEAD, Math.ceil(file.size / file.partBytes));
    Atomics.store(counters, COUNTER.limit, limit);
    Atomics.notify(counters, COUNTER.limit);
    // Messages arrive, and the rest of the program runs, only between turns of the event loop.
    await setImmediate();
    while (!this.#ready.has(index) && !this.#hasFailed) {
      const next = Atomics.load(counters, COUNTER.next);
      if (next >= limit) {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      } else if (Atomics.compareExchange(counters, COUNTER.next, next, next + 1) === next) {
        this.#ready.set(next, guessedPart(file, next));
        if (next > index) await setImmediate();
      }
    }
    const part = this.#ready.get(index);
    this.#ready.delete(index);
    return part;
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }
}
