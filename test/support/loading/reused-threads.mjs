// Stands in for Piscina in the reviews that run in a test's own process. A new thread spends most of a small training
// on compiling, so a review gets the thread of an earlier one. Started commands and `npm run test:slow` use new ones.
import { Piscina as Pool, workerData } from "piscina";

const SETTINGS = { filename: import.meta.url, workerData: {}, minThreads: 1, maxThreads: 1, execArgv: [] };
/** Threads that no review holds, each with the promise that its last job has ended. */
const free = [];

export class Piscina {
  #thread = free.pop() ?? { pool: new Pool(SETTINGS), idle: Promise.resolve() };
  #failures = [];
  #isDestroyed = false;

  constructor({ filename, workerData }) {
    this.#inTurn({ start: { filename, data: workerData } });
  }

  run(job, { name }) {
    return new Promise((resolve, reject) => {
      this.#failures.push(reject);
      this.#inTurn({ name, job }).then(resolve, reject);
    });
  }

  on() {}

  /** As with Piscina, open jobs fail at once. One that has begun runs on unheard. */
  async destroy() {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    for (const fail of this.#failures) fail(new Error("Terminating worker thread"));
    free.push(this.#thread);
  }

  #inTurn(task) {
    const thread = this.#thread;
    const result = thread.idle.then(() => {
      if (this.#isDestroyed) throw new Error("Terminating worker thread");
      return thread.pool.run(task);
    });
    thread.idle = result.catch(() => {});
    return result;
  }
}

let starts = 0;
let worker;

/** Runs on the thread. The worker's own file is evaluated anew for each review, and what it imports stays. */
export default async function runTask({ start, name, job }) {
  if (!start) return (await worker)[name](job);
  for (const key of Object.keys(workerData)) delete workerData[key];
  Object.assign(workerData, start.data);
  worker = import(`${start.filename}?${++starts}`);
  await worker;
}
