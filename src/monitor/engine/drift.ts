import { type Message, message } from "../../core/messages.ts";
import { listed, percent, quoted } from "../../core/words.ts";
import { Vocabulary } from "../../features/vocabulary.ts";
import { type Census, START } from "../../model/changes/census.ts";
import { type Change, censusFor, findChanges } from "../../model/changes/changes.ts";
import { baselineFor } from "../../model/changes/older-baseline.ts";
import type { Expected, Model } from "../../model/model.ts";
import type { EventReader } from "../input/event-reader.ts";

const MOST_NAMED = 20;
const CHECK_FIELDS_EVERY = 1000;
/** Events are compared with the training log in windows of `most`, and in the first also each time their number doubles. */
const CENSUS = { first: 1000, most: 16_000 };
/** Scores are checked every so many new cases, over the last window of up to so many. */
const WINDOW = { every: 100, least: 200, most: 1000 };
/** A shift must be this large, as a ratio of odds, and this many standard errors, counted in cases. */
const SHIFT = { ratio: 2, errors: 4 };

/** Says when a stream no longer looks like the training log. */
export class Drift {
  /** The first few activities that training never saw, and how many events had any such. */
  readonly newActivities = new Set<string>();
  newActivityEvents = 0;
  /** How the scores differ, while they do. */
  shift?: string;
  /** The attributes that no event has had, and the fields with values that could not be used. */
  missing: readonly string[] = [];
  readonly unreadFields = new Set<string>();
  /** Renamed activities, new values and new units among the latest events. */
  changes: readonly Change[] = [];
  #events = 0;
  #census: Census;
  #compareAt = CENSUS.first;
  readonly #model: Model;
  readonly #told = new Set<string>();
  readonly #expected: Expected;
  readonly #known: Vocabulary;
  readonly #notify: (notice: Message) => void;
  /** One for each `WINDOW.every` cases, the latest first. */
  #blocks: { cases: number; rows: number; seen: number[]; due: number[] }[] = [];

  constructor(model: Model, notify: (notice: Message) => void) {
    const { expected, plan } = model;
    this.#model = model;
    this.#census = censusFor(model);
    this.#expected = expected ?? { activities: plan.activities, cases: 0, cuts: [], above: [] };
    this.#known = new Vocabulary(baselineFor(model).activities);
    this.#notify = notify;
    this.#startBlock();
  }

  /** `running` is the event's case, with the event counted in its prefix, and still with the activity before it. */
  noteEvent({ event, activity, unread, names }: EventReader, running: { prefix: number; activity: string }): void {
    const { prefix } = running;
    if (prefix <= (this.#model.prefixes ?? 0)) {
      this.#census.add(prefix, prefix > 1 ? running.activity : START, activity, event.values);
      if (this.#census.events === this.#compareAt) this.#compare();
    }
    if (event.activity < 0) this.#noteRare(activity);
    if (unread !== undefined && !this.unreadFields.has(unread) && this.unreadFields.size < MOST_NAMED) {
      this.unreadFields.add(unread);
      this.#notify(
        message(
          "unread-field",
          `The field ${quoted(unread)} holds nested values, or text in place of a number, which are not read.`,
          { field: unread },
        ),
      );
    }
    if (++this.#events % CHECK_FIELDS_EVERY) return;
    this.missing = names.missing();
    if (this.missing.length && this.#events === CHECK_FIELDS_EVERY)
      this.#notify(
        message("absent-columns", `Drift: no event so far has ${listed(this.missing)}, which the model reads.`, {
          columns: this.missing,
        }),
      );
  }

  #compare(): void {
    // New activities have been named one by one, as they came.
    this.changes = findChanges(this.#model, this.#census).filter(({ kind }) => kind !== "new activities");
    for (const { kind, subject, text } of this.changes) {
      if (!this.#told.has(`${kind} ${subject}`))
        this.#notify(message("log-changed", `Drift: ${text}.`, { kind, subject }));
      this.#told.add(`${kind} ${subject}`);
    }
    if (this.#compareAt < CENSUS.most) this.#compareAt *= 2;
    else this.#census = censusFor(this.#model);
  }

  /** For an activity that is no feature of the model. */
  #noteRare(activity: string): void {
    if (this.#known.placeOf(activity) >= 0) return;
    this.newActivityEvents++;
    if (this.newActivities.has(activity) || this.newActivities.size >= MOST_NAMED) return;
    const last =
      this.newActivities.add(activity).size === MOST_NAMED ? " Further new activities are only counted." : "";
    this.#notify(
      message("new-activity", `Drift: the activity ${quoted(activity)} was not in the training log.${last}`, {
        activity,
      }),
    );
  }

  /** Each score is held against those of its own prefix length, since a stream starts out with young cases only. */
  noteScore(prefix: number, score: number): void {
    const { cuts, above } = this.#expected;
    if (prefix > above.length) return;
    const block = this.#blocks[0];
    block.rows++;
    for (let cut = 0; cut < cuts.length; cut++) {
      block.due[cut] += above[prefix - 1][cut];
      if (score > cuts[cut]) block.seen[cut]++;
    }
    if (prefix > 1 || ++block.cases < WINDOW.every) return;
    if (this.#blocks.length * WINDOW.every >= WINDOW.least) this.#check();
    this.#startBlock();
  }

  #startBlock(): void {
    const zeros = (): number[] => this.#expected.cuts.map(() => 0);
    this.#blocks = [{ cases: 0, rows: 0, seen: zeros(), due: zeros() }, ...this.#blocks].slice(
      0,
      WINDOW.most / WINDOW.every,
    );
  }

  #check(): void {
    const blocks = this.#blocks;
    const total = (of: (block: (typeof blocks)[number]) => number): number =>
      blocks.reduce((sum, block) => sum + of(block), 0);
    const [cases, rows] = [total((block) => block.cases), total((block) => block.rows)];
    const odds = (share: number): number => (share + 0.5 / cases) / (1 - share + 0.5 / cases);
    // A shift ends at half the size at which it begins, so that one near the limit is not reported again and again.
    const ease = this.shift ? 0.5 : 1;
    const shifts = this.#expected.cuts.flatMap((cut, at) => {
      const [seen, due] = [total((block) => block.seen[at]) / rows, total((block) => block.due[at]) / rows];
      const error = Math.sqrt((seen * (1 - seen)) / cases + due * (1 - due) * (1 / this.#expected.cases + 0.5 / cases));
      const isShifted =
        Math.abs(Math.log(odds(seen) / odds(due))) > ease * Math.log(SHIFT.ratio) &&
        Math.abs(seen - due) > ease * SHIFT.errors * error;
      return isShifted
        ? `${percent(seen)} of recent scores are above ${cut.toPrecision(cut > 0.99 ? 4 : 2)}, against ${percent(due)} in training`
        : [];
    });
    const shift = shifts.at(-1);
    if (shift && !this.shift)
      this.#notify(message("score-drift", `Drift: ${shift}. Consider training on newer cases.`, { cases }));
    if (!shift && this.shift)
      this.#notify(message("score-drift-ended", "The scores look like those in training again."));
    this.shift = shift;
  }
}
