import { availableParallelism } from "node:os";
import { checkWhole } from "./core/checks.ts";
import { TRIALS } from "./evaluate/trial.ts";
import { SCORING } from "./jobs/score.ts";

export interface WorkerOptions {
  readonly redis: string;
  /** How many jobs run at once. One for each core by default. */
  readonly threads?: number;
  /** Hears when Redis goes away, and when it is back. */
  readonly onNotice?: (notice: string) => void;
}

/** Takes the jobs of `evaluate` and `scoreInJobs` from Redis, until it is closed. */
export async function worker({
  redis,
  threads,
  onNotice = () => {},
}: WorkerOptions): Promise<{ close(): Promise<void> }> {
  checkWhole("threads", threads, 1, 256);
  const { takeJobs } = await import("./jobs/remote/remote-worker.ts");
  return takeJobs([TRIALS, SCORING], redis, threads ?? availableParallelism(), onNotice);
}
