import type { Piscina } from "piscina";
import type { Explaining } from "../../explain/explain.ts";
import { defaultThreads } from "../../jobs/threads.ts";
import { type ReasonsJob, reasonCells } from "../retraining/reason-cells.ts";
import { threadWith } from "../retraining/training-thread.ts";

/** For fewer cases, a thread takes about as long to get up to speed as it saves. */
const FEWEST_TO_SHARE = 10_000;
const JOB_CASES = 250;

/**
 * The reasons of some cases, which are asked for from the first on. Meanwhile another thread works from the last one
 * back, until the two meet. Nothing waits for that thread, so its failure only costs time.
 */
export class ExportReasons {
  readonly #explaining: Explaining;
  readonly #cases: Int32Array;
  readonly #fromThread = new Map<number, string>();
  readonly #thread?: Piscina;
  #reached = 0;

  constructor(explaining: Explaining, cases: Int32Array, closedBy?: readonly string[], fewest = FEWEST_TO_SHARE) {
    this.#explaining = explaining;
    this.#cases = cases;
    if (cases.length < fewest || defaultThreads() < 2) return;
    this.#thread = threadWith(explaining.log);
    this.#workBack(this.#thread, { model: explaining.explainer.model, closedBy }).catch(() => {});
  }

  cellsAt(place: number): string {
    this.#reached = place;
    return this.#fromThread.get(place) ?? reasonCells(this.#explaining, this.#cases[place]);
  }

  close(): void {
    this.#reached = this.#cases.length;
    this.#thread?.destroy().catch(() => {});
  }

  async #workBack(thread: Piscina, by: ReasonsJob["by"]): Promise<void> {
    for (let end = this.#cases.length; end > this.#reached; end -= JOB_CASES) {
      const from = Math.max(this.#reached, end - JOB_CASES);
      const job = { cases: this.#cases.slice(from, end), by: end === this.#cases.length ? by : undefined };
      const cells: string[] = await thread.run(job, { name: "reasons" });
      for (const [at, text] of cells.entries()) this.#fromThread.set(from + at, text);
    }
  }
}
