import { InputError, messageOf } from "../../core/errors.ts";
import { type Message, message, said, worded } from "../../core/messages.ts";
import type { Explaining } from "../../explain/explain.ts";
import { Explainer } from "../../explain/explainer.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import { encoderFor } from "../../model/model-encoder.ts";
import { tooPartialFor } from "../../model/partial-cases.ts";
import { choicesFitting } from "../import/stored-choices.ts";
import type { Round } from "../schemas.ts";
import type { DecisionLog } from "../store/decision-log.ts";
import type { ReviewStore } from "../store/store.ts";
import type { RetrainingInput, TrainingResult } from "./training-result.ts";
import type { Trainer } from "./training-thread.ts";

/** The model in use. */
export type Current = NonNullable<TrainingResult["trained"]> & {
  readonly round: Round;
  readonly explaining: Explaining;
};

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
  readonly #log: EventLog;
  readonly #store: ReviewStore;
  readonly #decisionLog: DecisionLog;
  readonly #trainer: Trainer;
  #running = true;
  #outdated = false;
  #closed = false;
  /** Those who wait for a training that has not begun yet. */
  readonly #waiting: (() => void)[] = [];

  constructor(log: EventLog, store: ReviewStore, decisionLog: DecisionLog, trainer: Trainer, storedModel?: string) {
    this.#log = log;
    this.#store = store;
    this.#decisionLog = decisionLog;
    this.#trainer = trainer;
    // A stored model is quicker to start from, but may be behind the labels.
    this.#outdated = storedModel !== undefined;
    this.ready = this.#train(storedModel);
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
    this.refresh();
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

  async #train(file?: string): Promise<void> {
    const places = casePlaces(this.#log);
    const reviews = this.#decisionLog.reviews().length;
    // The amounts are those of the findings, and do not weigh the picks.
    const { valueColumn: _, ...choices } = choicesFitting(this.#log, this.#store.choices);
    const input: RetrainingInput = {
      labels: this.#decisionLog.labels().filter((label) => places.has(label.case)),
      postponed: [...this.#decisionLog.standings].flatMap(([id, { postponed }]) => (postponed ? id : [])),
      ...choices,
      file,
    };
    try {
      const { picks, trained, caveats = [] } = await this.#trainer.train(input);
      if (this.#closed) return;
      const current = trained && this.#adopted(trained, reviews);
      [this.current, this.picks, this.caveats, this.trouble] = [current, picks, caveats, undefined];
    } catch (error) {
      this.trouble = troubleFrom(error, this.current);
    }
  }

  #adopted(trained: NonNullable<TrainingResult["trained"]>, reviews: number): Current {
    const { model, sha256, file } = trained;
    const encoder = encoderFor(this.#log, model, this.#store.choices);
    const open = tooPartialFor(model, this.#log, this.#store.choices.closedBy);
    const explaining = { log: this.#log, open, encoder, explainer: new Explainer(model, encoder.encoder.features) };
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
