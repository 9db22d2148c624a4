export interface Progress {
  /** What is being done, such as "Reading log.xes". */
  readonly task: string;
  /** The share that is done, from 0 to 1. */
  readonly done: number;
}

/** The library never prints: long work reports through this callback. */
export interface Reporter {
  readonly onProgress?: (progress: Progress) => void;
}
