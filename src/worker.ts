import { availableParallelism } from "node:os";
import { checkWhole } from "./core/checks.ts";
import { type NoticeListener, worded } from "./core/messages.ts";
import { TRIALS } from "./evaluate/trial.ts";
import { COUNTING } from "./jobs/count.ts";
import { SCORING } from "./jobs/score.ts";

export interface WorkerOptions {
  readonly redis: string;
  /** How many jobs run at once. One for each core by default. */
  readonly threads?: number;
  /** Hears when Redis goes away, and when it is back. */
  readonly onNotice?: NoticeListener;
}

/** Takes the jobs of `evaluate`, `train` and `scoreInJobs` from Redis, until it is closed. */
export async function worker({ redis, threads, onNotice }: WorkerOptions): Promise<{ close(): Promise<void> }> {
  checkWhole("threads", threads, 1, 256);
  const { takeJobs } = await import("./jobs/remote/remote-worker.ts");
  return takeJobs([TRIALS, SCORING, COUNTING], redis, threads ?? availableParallelism(), (notice) =>
    onNotice?.(worded(notice), notice),
  );
}
