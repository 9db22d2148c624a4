/** A kind of job that threads and remote workers can run. A job is plain data, and its result follows from it alone. */
export interface JobKind<Job, Result> {
  /** The built file `NAME-worker.js` runs a job as its default export. */
  readonly name: string;
  /** The same work on this thread. `onDone` hears how far it has come. */
  readonly runHere: Runner<Job, Result>;
  /** The large part that many jobs have in common, and that is handed over only once. */
  readonly shared: string;
  /** With short jobs, a second one in hand keeps a thread busy while the caller's is too busy to send another. */
  readonly jobsInHand: number;
}

export type Runner<Job, Result> = (job: Job, onDone?: (share: number) => void) => Promise<Result>;

export interface Executor<Job, Result> {
  readonly run: Runner<Job, Result>;
  close(): Promise<void>;
}
