import { type Message, message, worded } from "../../core/messages.ts";
import type { Model } from "../../model/model.ts";
import { StreamRules } from "../controls/stream-rules.ts";
import type { JoinedLines } from "../input/joined-lines.ts";
import {
  checkEarly,
  checkSameProcess,
  type Limits,
  limitsOf,
  type MonitorOptions,
  unknownClosings,
} from "../options.ts";
import { Drift } from "./drift.ts";
import { Scorer } from "./scorer.ts";

/** What the trackers of one process share: the options, the model in use, and the counts since the start. */
export class MonitorContext {
  readonly options: MonitorOptions;
  readonly limits: Limits;
  readonly controls?: StreamRules;
  readonly #joined?: JoinedLines;
  /** Of the whole stream, of which this process may have only some. */
  readonly partitions: number;
  readonly counts = { scored: 0, repeated: 0, closed: 0, refused: 0, late: 0, ahead: 0, alarms: 0, crowdedOut: 0 };
  readonly notify: (notice: Message) => void;
  scorer: Scorer;
  drift: Drift;
  #hasToldUnordered = false;

  constructor(options: MonitorOptions, redisPartitions?: number, joined?: JoinedLines) {
    const partitions = redisPartitions ?? 1;
    this.limits = limitsOf(options, partitions);
    this.options = options;
    this.partitions = partitions;
    this.notify = (notice) => options.onNotice?.(worded(notice), notice);
    this.#joined = joined;
    for (const notice of [...unknownClosings(options), ...(joined?.notices() ?? [])]) this.notify(notice);
    if (options.controls !== undefined)
      this.controls = new StreamRules(options.controls, options.model, redisPartitions !== undefined, this.notify);
    this.scorer = new Scorer(options.model);
    this.drift = new Drift(options.model, this.notify);
    this.#warnIfUnreliable();
  }

  get model(): Model {
    return this.scorer.model;
  }

  /** A service's events, with the columns of the model's joined tables. */
  withJoins(lines: readonly string[]): readonly string[] {
    return this.#joined?.add(lines) ?? lines;
  }

  checkSuccessor(model: Model): void {
    checkEarly(model);
    checkSameProcess(this.model.plan.activities, model);
    this.controls?.checkFlags(model);
    this.#joined?.checkSuccessor(model);
  }

  swap(model: Model): void {
    this.checkSuccessor(model);
    this.scorer = new Scorer(model);
    this.drift = new Drift(model, this.notify);
    this.#warnIfUnreliable();
  }

  /** For events that a producer added to their partitions itself, under a model that compares cases. */
  tellUnordered(): void {
    if (this.#hasToldUnordered || this.partitions === 1) return;
    this.#hasToldUnordered = true;
    const problem = "Events that are added straight to partitions are compared with other cases in no fixed order";
    const remedy = "Send them through offpath, or use one partition";
    this.notify(
      message("unordered-context", `${problem}, so the earlier of two duplicates may be flagged. ${remedy}.`),
    );
  }

  #warnIfUnreliable(): void {
    if (!this.model.report.quality.betterThanChance)
      this.notify(
        message(
          "no-better-than-chance",
          "In training this model was no better than chance could be. Do not rely on its alarms.",
        ),
      );
  }
}
