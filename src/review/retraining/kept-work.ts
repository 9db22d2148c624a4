import { isDeepStrictEqual } from "node:util";
import { knownContexts } from "../../context/log-context.ts";
import { once } from "../../core/once.ts";
import type { EventLog } from "../../log/log.ts";
import { type PlainLog, plainLog, revived } from "../../log/plain-log.ts";
import { filesOf } from "../import/part-files.ts";
import { Cache } from "../store/cache.ts";
import { StoredFiles } from "../store/files.ts";
import type { ReviewStore } from "../store/store.ts";
import { adoptDerived, type Derived, derivedFrom } from "./derived.ts";
import type { RetrainingInput, TrainingResult } from "./training-result.ts";

interface KeptTraining {
  readonly input: RetrainingInput;
  readonly result: TrainingResult;
  /** How many imports the store had. A later one makes the picks worthless. */
  readonly imports: number;
}

interface Kept {
  log: PlainLog;
  /** The size and time that each stored file had when it was last known to be whole. */
  stamps: (string | undefined)[];
  derived: Derived;
  /** A `Survey` as bytes, which only threads unpack. */
  survey: Uint8Array;
  training: KeptTraining;
}

const derivedOnDisk = new WeakMap<EventLog, Derived | undefined>();

/** What a store keeps of the work on its present log, so that the review resumes without doing it again. */
export class KeptWork {
  readonly #store: ReviewStore;
  readonly #cache: Cache<Kept>;
  readonly #stamps: Kept["stamps"];
  #survey?: Uint8Array;
  #hasTriedLog = false;
  /** How many contexts the cache holds. */
  #contexts = -1;

  constructor(store: ReviewStore) {
    const [parts, files] = [store.partsOf(), new StoredFiles(store.folder)];
    this.#store = store;
    this.#cache = new Cache(store.folder, parts);
    this.#stamps = filesOf(parts).map((file) => files.stampOf(file));
  }

  /** The log, if it is kept. A stored file that has been touched since must still have its hash. */
  async log(): Promise<EventLog | undefined> {
    const plain = this.#cache.read("log", true);
    if (!plain) return undefined;
    if (this.#stamps.includes(undefined) || !isDeepStrictEqual(this.#cache.read("stamps"), this.#stamps)) {
      const files = new StoredFiles(this.#store.folder);
      for (const file of filesOf(this.#store.partsOf())) await files.checkedPath(file);
      this.#cache.write("stamps", this.#stamps);
      await this.#cache.written();
    }
    const log = revived(plain);
    // Matching the labels comes before the review is opened, and already needs some of it.
    this.#adoptDerived(log);
    return log;
  }

  /** Takes up what was derived from the log, and clears out the work on other logs once `before` has settled. */
  open(log: EventLog | undefined, before?: Promise<void>): void {
    this.#cache.tidy(before);
    const derived = log && this.#cache.has("derived") ? this.#adoptDerived(log) : undefined;
    this.#contexts = derived?.contexts.size ?? -1;
  }

  /** The last training, if it made this model file. */
  training(file: string): KeptTraining | undefined {
    const kept = this.#cache.read("training");
    return kept?.result.trained?.file === file && kept.imports === this.#store.imports.length ? kept : undefined;
  }

  keepTraining(log: EventLog, training: KeptTraining): void {
    if (training.result.trained) this.#cache.write("training", training);
    this.#keepLog(log);
  }

  survey(): Uint8Array | undefined {
    this.#survey ??= this.#cache.read("survey");
    return this.#survey;
  }

  keepSurvey(log: EventLog, survey: Uint8Array): void {
    this.#survey = survey;
    this.#cache.write("survey", survey);
    this.#keepLog(log);
  }

  written(): Promise<void> {
    return this.#cache.written();
  }

  #adoptDerived(log: EventLog): Derived | undefined {
    const derived = once(derivedOnDisk, log, () => this.#cache.read("derived", true));
    adoptDerived(log, derived);
    return derived;
  }

  #keepLog(log: EventLog): void {
    // One try is enough, since on a full disk each would take the room that an answer needs.
    if (!this.#hasTriedLog && !this.#cache.has("log")) {
      this.#cache.write("stamps", this.#stamps);
      this.#cache.write("log", plainLog(log));
    }
    this.#hasTriedLog = true;
    const contexts = knownContexts(log).size;
    if (contexts > this.#contexts) this.#cache.write("derived", derivedFrom(log));
    this.#contexts = contexts;
  }
}
