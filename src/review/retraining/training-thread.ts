import { Piscina } from "piscina";
import { builtFile } from "../../core/built-file.ts";
import { restoreInputError } from "../../jobs/sent-errors.ts";
import { inSharedMemory } from "../../jobs/threads.ts";
import { compiledKernels } from "../../learners/kernels.ts";
import type { EventLog } from "../../log/log.ts";
import { plainLog } from "../../log/plain-log.ts";
import type { RetrainingInput, TrainingResult } from "./training-result.ts";

export interface Trainer {
  train(input: RetrainingInput): Promise<TrainingResult>;
  close(): Promise<void>;
}

/** A thread that keeps one log. If it dies, the next job gets a new one. */
export function threadWith(log: EventLog): Piscina {
  const pool = new Piscina({
    filename: builtFile("js/training-worker.js").href,
    workerData: { log: inSharedMemory(plainLog(log)), kernels: compiledKernels() },
    minThreads: 1,
    maxThreads: 1,
    execArgv: [],
  });
  // A thread that fails also fails its job, which is where that is reported.
  pool.on("error", () => {});
  return pool;
}

export function trainingThread(log: EventLog): Trainer {
  const pool = threadWith(log);
  return { train: (input) => pool.run(input).catch(restoreInputError), close: () => pool.destroy() };
}
