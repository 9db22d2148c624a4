import { Piscina } from "piscina";
import { builtFile } from "../../core/built-file.ts";
import { inSharedMemory, restoreInputError } from "../../jobs/threads.ts";
import { compiledKernels } from "../../learners/kernels.ts";
import type { EventLog } from "../../log/log.ts";
import { plainLog } from "../../log/plain-log.ts";
import type { RetrainingInput, TrainingResult } from "./training-result.ts";

export interface Student {
  study(assignment: RetrainingInput): Promise<TrainingResult>;
  close(): Promise<void>;
}

/** Studies one log on a thread that keeps it. If the thread dies, the next study gets a new one. */
export function studyThread(log: EventLog): Student {
  const pool = new Piscina({
    filename: builtFile("js/study-worker.js").href,
    workerData: { log: inSharedMemory(plainLog(log)), kernels: compiledKernels() },
    minThreads: 1,
    maxThreads: 1,
    execArgv: [],
  });
  // A thread that fails also fails its study, which is where that is reported.
  pool.on("error", () => {});
  return { study: (assignment) => pool.run(assignment).catch(restoreInputError), close: () => pool.destroy() };
}
