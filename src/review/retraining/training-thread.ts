import { Piscina } from "piscina";
import { knownContexts } from "../../context/log-context.ts";
import { builtFile } from "../../core/built-file.ts";
import { once } from "../../core/once.ts";
import { restoreInputError } from "../../jobs/sent-errors.ts";
import { inSharedMemory } from "../../jobs/sent-jobs.ts";
import { compiledKernels } from "../../learners/kernels.ts";
import type { EventLog } from "../../log/log.ts";
import { type PlainLog, plainLog } from "../../log/plain-log.ts";
import { derivedFrom } from "./derived.ts";
import type { RetrainingInput, SurveyResult, TrainingResult } from "./training-result.ts";

export interface Trainer {
  train(input: RetrainingInput): Promise<TrainingResult>;
  survey?(input: RetrainingInput): Promise<SurveyResult>;
  close(): Promise<void>;
}

/** The threads of one log share one copy of it. */
const plainLogs = new WeakMap<EventLog, PlainLog>();

/** A thread that keeps one log, and its `survey` if there is one. If it dies, the next job gets a new one. */
export function threadWith(log: EventLog, survey?: Uint8Array): Piscina {
  const plain = once(plainLogs, log, () => plainLog(log));
  const derived = knownContexts(log).size || survey ? derivedFrom(log) : undefined;
  const pool = new Piscina({
    filename: builtFile("js/training-worker.js").href,
    workerData: { log: inSharedMemory(plain), derived, survey, kernels: compiledKernels() },
    minThreads: 1,
    maxThreads: 1,
    execArgv: [],
  });
  // A thread that fails also fails its job, which is where that is reported.
  pool.on("error", () => {});
  return pool;
}

/** The thread starts with its first job, which a review that is resumed may not have for a while. */
export function trainingThread(log: EventLog): Trainer {
  let pool: Piscina | undefined;
  let isClosed = false;
  const run = async <Result>(name: string, input: RetrainingInput): Promise<Result> => {
    if (isClosed) throw new Error("The log is no longer under review.");
    pool ??= threadWith(log);
    return pool.run(input, { name }).catch(restoreInputError);
  };
  return {
    train: (input) => run("default", input),
    survey: (input) => run("survey", input),
    close: async () => {
      isClosed = true;
      await pool?.destroy();
    },
  };
}
