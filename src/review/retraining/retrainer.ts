import { isDeepStrictEqual } from "node:util";
import { InputError, messageOf } from "../../core/errors.ts";
import { type Message, message, said, worded } from "../../core/messages.ts";
import type { Explaining } from "../../explain/explain.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import { type AnalysisChoices, choicesFitting } from "../import/stored-choices.ts";
import type { Round } from "../schemas.ts";
import type { DecisionLog } from "../store/decision-log.ts";
import type { ReviewStore } from "../store/store.ts";
import { adoptDerived } from "./derived.ts";
import type { KeptWork } from "./kept-work.ts";
import { explainingFor } from "./reason-cells.ts";
import type { RetrainingInput, TrainingResult } from "./training-result.ts";
import type { Trainer } from "./training-thread.ts";

/** The model in use. */
export type Current = NonNullable<TrainingResult["trained"]> & {
  readonly round: Round;
  readonly explaining: Explaining;
};

interface Setup {
  readonly log: EventLog;
  readonly store: ReviewStore;
  readonly decisionLog: DecisionLog;
  readonly trainer: Trainer;
  readonly kept: KeptWork;
}

/** Keeps a model of one log up to date with the labels, one training at a time. A failure leaves the model before. */
export class Retrainer {
  picks: TrainingResult["picks"] = { find: [], learn: [] };
  /** What was done about the columns, while there is no model to report it. */
  caveats: readonly Message[] = [];
  current?: Current;
  trouble?: Message;
  /** Settles when the first training, or the first since an import, has ended, well or not. */
  ready: Promise<void>;
  /** Settles when a stored model has also been trained again, which gives it its held-out scores. */
  readonly caughtUp: Promise<void>;
  /** Those of the store that fit the log. */
  readonly choices: AnalysisChoices;
  readonly #log: EventLog;
  readonly #store: ReviewStore;
  readonly #decisionLog: DecisionLog;
  readonly #trainer: Trainer;
  readonly #kept: KeptWork;
  #surveyed?: Promise<void>;
  #running = true;
  #outdated = false;
  #closed = false;
  /** Those who wait for a training that has not begun yet. */
  readonly #waiting: (() => void)[] = [];

  constructor({ log, store, decisionLog, trainer, kept }: Setup, storedModel?: string) {
    this.#log = log;
    this.#store = store;
    this.#decisionLog = decisionLog;
    this.#trainer = trainer;
    this.#kept = kept;
    this.choices = choicesFitting(log, store.choices);
    // A stored model is quicker to start from, but may be behind the labels.
    this.#outdated = storedModel !== undefined;
    this.ready = storedModel && this.#resumes(storedModel) ? Promise.resolve() : this.#train(storedModel);
    this.caughtUp = this.ready.then(() => this.#catchUp());
  }

  get training(): boolean {
    return this.#running;
  }

  /** Starts a training now, or as soon as the one under way has ended. */
  refresh(): void {
    this.#outdated = true;
    if (!this.#running) this.#catchUp();
  }

  /** Like `refresh`, for labels that make the picks so far worthless: `ready` waits for the new ones. */
  startOver(): void {
    this.ready = new Promise((resolve) => this.#waiting.push(resolve));
    this.#surveyed = undefined;
    this.refresh();
  }

  /** The log's `Survey` as bytes, which training and findings both need. There is none if it fails. */
  async survey(): Promise<Uint8Array | undefined> {
    if (!this.#kept.survey()) await this.#surveyOnce();
    return this.#kept.survey();
  }

  close(): Promise<void> {
    this.#closed = true;
    for (const resolve of this.#waiting) resolve();
    return this.#trainer.close();
  }

  async #catchUp(): Promise<void> {
    this.#running = true;
    while (this.#outdated && !this.#closed) {
      this.#outdated = false;
      const waiting = this.#waiting.splice(0);
      await this.#train();
      for (const resolve of waiting) resolve();
    }
    this.#running = false;
  }

  #input(): RetrainingInput {
    const places = casePlaces(this.#log);
    // The amounts are those of the findings, and do not weigh the picks.
    const { valueColumn: _, ...choices } = this.choices;
    const labels = this.#decisionLog.labels().filter((label) => places.has(label.case));
    return { labels, postponed: this.#decisionLog.postponed(), ...choices };
  }

  /** Goes on from the training that made the stored model, if its result is kept. */
  #resumes(file: string): boolean {
    const last = this.#kept.training(file);
    if (!last) return false;
    this.#take(last.result, this.#decisionLog.reviews().length);
    this.#outdated = !isDeepStrictEqual(last.input, this.#input());
    return true;
  }

  /** The thread remembers the survey, so the training after it is shorter by as much. That also reports any failure. */
  #surveyOnce(): Promise<void> | undefined {
    this.#surveyed ??= this.#trainer.survey?.(this.#input()).then(
      ({ derived, survey }) => {
        if (this.#closed) return;
        adoptDerived(this.#log, derived);
        this.#kept.keepSurvey(this.#log, survey);
      },
      () => {},
    );
    return this.#surveyed;
  }

  async #train(file?: string): Promise<void> {
    const [reviews, imports] = [this.#decisionLog.reviews().length, this.#store.imports.length];
    const input = file === undefined ? this.#input() : { ...this.#input(), file };
    try {
      if (file === undefined) void this.#surveyOnce();
      const result = await this.#trainer.train(input);
      if (this.#closed) return;
      this.#take(result, reviews);
      this.#kept.keepTraining(this.#log, { input, result, imports });
    } catch (error) {
      this.trouble = troubleFrom(error, this.current);
    }
  }

  #take({ picks, trained, caveats = [] }: TrainingResult, reviews: number): void {
    const current = trained && this.#adopted(trained, reviews);
    [this.current, this.picks, this.caveats, this.trouble] = [current, picks, caveats, undefined];
  }

  #adopted(trained: NonNullable<TrainingResult["trained"]>, reviews: number): Current {
    const { model, sha256, file } = trained;
    const explaining = explainingFor(this.#log, model, this.choices.closedBy);
    const { deviant, normal } = model.report.labels;
    const { auc, low, high, against } = model.report.quality;
    const latest = this.#store.rounds.at(-1);
    // How well damaged copies stand out says nothing about the deviants.
    const quality = against === "damaged" ? {} : { auc, low, high, against };
    const round =
      latest?.sha256 === sha256 ? latest : this.#store.addRound({ sha256, reviews, deviant, normal, ...quality }, file);
    return { ...trained, round, explaining };
  }
}

/** Why a training failed, and what holds meanwhile. */
function troubleFrom(error: unknown, current: Current | undefined): Message {
  const cause = error instanceof InputError ? error : message("training-failed", messageOf(error));
  const stop = worded(cause).endsWith(".") ? "" : ".";
  const fallback = current ? `Model ${current.round.version} stays in use` : "Cases come without scores";
  const wording = said`Training failed: ${cause.wording}${stop} ${fallback}, and the next answer tries again.`;
  return message(cause.code, wording, cause.fields);
}
