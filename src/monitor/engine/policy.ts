import { checkWhole } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { amount, counted } from "../../core/words.ts";
import { logOdds, sigmoid } from "../../model/calibration.ts";
import type { AlarmLevels, Model } from "../../model/model.ts";
import { plateauAround } from "../../training/alarms/plateau.ts";

/** When to raise an alarm, in the user's own terms. Without any of these, at the model's alarm level. */
export interface PolicyOptions {
  /** What a missed deviant costs, and what acting on an alarm costs, in any one unit. */
  readonly missCost?: number;
  readonly actionCost?: number;
  /** At most so many alarms on one day, spent on the highest scores. */
  readonly alarmsPerDay?: number;
  /** For how many more events a score must stay high. */
  readonly delay?: number;
}

/** What the policy remembers of one case. */
export interface ScoreHistory {
  /** The scores before the latest, as far back as the delay. */
  recent?: number[];
  /** The highest level that its score has held. */
  peak: number;
}

/** How a budget stands. It is plain data, so that a restart carries on from it. */
export interface Budget {
  day: number;
  left: number;
  threshold: number;
  /** How many cases first reached each level, in how many days with events. Older days count for less. */
  reached: number[];
  days: number;
}

/** Levels are a tenth apart in log-odds, from a score of 0.01, below which no budget is spent. */
const LEVELS = { count: 200, lowest: logOdds(0.01), step: 0.1 };
/** The threshold goes by at least a week, and by as long as it takes to spend this many alarms. */
const MEMORY = { days: 7, alarms: 30 };
/** Of the levels whose cost is within this part of the least, the middle one is the safest on later cases. */
const NEARLY_AS_CHEAP = 0.05;

export function checkPolicy({ missCost, actionCost, alarmsPerDay, delay }: PolicyOptions): void {
  checkWhole("delay", delay, 0, 100);
  if (alarmsPerDay !== undefined && !(alarmsPerDay > 0 && alarmsPerDay < Infinity))
    throw new InputError(
      "not-positive",
      said`${option("alarmsPerDay")} must be above 0, such as 5 or 0.5, not ${alarmsPerDay}.`,
      { option: "alarmsPerDay", value: alarmsPerDay },
    );
  if (missCost === undefined && actionCost === undefined) return;
  if (missCost === undefined || actionCost === undefined)
    throw new InputError("option-needs-other", said`Give ${option("missCost")} and ${option("actionCost")} together.`, {
      option: missCost === undefined ? "actionCost" : "missCost",
      needs: missCost === undefined ? "missCost" : "actionCost",
    });
  if (!(actionCost > 0 && missCost > actionCost && missCost < Infinity))
    throw new InputError(
      "alarm-never-pays",
      said`${option("actionCost")} must be above 0 and below ${option("missCost")}, or no alarm could be worth its cost.`,
      { missCost, actionCost },
    );
}

export function policyInWords({ missCost, actionCost, alarmsPerDay, delay }: PolicyOptions): string {
  const from =
    missCost && actionCost
      ? `from the level that costs least, which is a score of ${amount(actionCost / missCost)} or more`
      : !alarmsPerDay && "from the model's alarm level";
  return [from, alarmsPerDay && `at most ${alarmsPerDay} a day`, delay && `after a delay of ${counted(delay, "event")}`]
    .filter(Boolean)
    .join(", ");
}

/** The score from which an alarm fires until a budget has seen a day, and the lowest that a budget may go to. */
function levelsFor(
  { missCost, actionCost, alarmsPerDay }: PolicyOptions,
  { alarms, threshold }: Pick<Model, "alarms" | "threshold">,
): { usual: number; lowest: number } {
  // Acting pays when the score times the cost of a miss is above the cost of acting.
  const worthwhile = missCost && actionCost && actionCost / missCost;
  if (!alarms) return { usual: worthwhile ?? threshold, lowest: worthwhile ?? 0 };
  const cheapest = worthwhile && cheapestLevel(alarms, worthwhile);
  const lowest = cheapest ?? alarms.lowest;
  if (!alarmsPerDay) return { usual: cheapest ?? alarms.level, lowest };
  const [spending = 0] = alarms.curve.findLast(([, , alarmed]) => alarmed * alarms.casesPerDay >= alarmsPerDay) ?? [];
  return { usual: Math.max(cheapest ?? alarms.level, spending), lowest };
}

/** Waiting is free until the outcome, so a higher level often catches the same deviants with fewer alarms. */
function cheapestLevel({ curve, deviantShare }: AlarmLevels, worthwhile: number): number {
  // In misses for each case, and negative so that the highest is the best.
  const merits = curve.map(([, caught, alarmed]) => -(1 - caught) * deviantShare - alarmed * worthwhile);
  const best = merits.lastIndexOf(Math.max(...merits));
  if (!(merits[best] > -deviantShare)) return 1;
  const [from, to] = plateauAround(merits, best, -NEARLY_AS_CHEAP * merits[best]);
  return Math.max(worthwhile, sigmoid((logOdds(curve[from][0]) + logOdds(curve[to][0])) / 2));
}

/** Decides on alarms. The monitor and `evaluate` both go through it. */
export class AlarmPolicy {
  budget?: Budget;
  readonly #delay: number;
  readonly #perDay?: number;
  readonly #options: PolicyOptions;
  #model?: Model;
  #levels = { usual: 1, lowest: 1 };

  /** `share` is the part of all cases that this policy sees, and so its part of a budget. */
  constructor(options: PolicyOptions, model: Model, share = 1) {
    const { alarmsPerDay, delay = 0 } = options;
    this.#delay = delay;
    this.#perDay = alarmsPerDay && alarmsPerDay * share;
    this.#options = options;
    this.use(model);
  }

  /** From now on, scores come from this model. */
  use(model: Model): void {
    if (model !== this.#model) this.#levels = levelsFor(this.#options, model);
    this.#model = model;
  }

  get threshold(): number {
    if (this.#perDay && this.budget?.days) return Math.max(this.budget.threshold, this.#levels.lowest);
    return this.#levels.usual;
  }

  /** Takes a case's next score, on a `day` that never goes back. It says whether that calls for an alarm, if `mayFire`. */
  fires(history: ScoreHistory, score: number, day: number, mayFire: boolean): boolean {
    let held = score;
    if (this.#delay) {
      const scores = [...(history.recent ?? []), score].slice(-1 - this.#delay);
      held = scores.length > this.#delay ? Math.min(...scores) : -1;
      history.recent = scores.slice(-this.#delay);
    }
    if (!this.#perDay) return mayFire && this.#isHigh(held);
    const budget = this.#budgetOn(day, this.#perDay);
    const level = Math.min(LEVELS.count, Math.floor((logOdds(held) - LEVELS.lowest) / LEVELS.step) + 1);
    while (history.peak < level) budget.reached[history.peak++]++;
    if (!mayFire || !this.#isHigh(held) || budget.left < 1 - 1e-9) return false;
    budget.left--;
    return true;
  }

  /** A level of 1 means never, also for a score that is rounded to 1. */
  #isHigh(score: number): boolean {
    return score >= this.threshold && this.threshold < 1;
  }

  #budgetOn(day: number, perDay: number): Budget {
    const most = Math.ceil(perDay);
    this.budget ??= { day, left: most, threshold: 0, reached: new Array(LEVELS.count).fill(0), days: 0 };
    const { budget } = this;
    if (!(day > budget.day)) return budget;
    // Less than one alarm is carried over, so that no day has more than its own.
    budget.left = Math.min(most + 0.99, budget.left + perDay * (day - budget.day));
    budget.day = day;
    budget.days++;
    const level = budget.reached.findLastIndex((cases) => cases >= perDay * budget.days);
    budget.threshold = sigmoid(LEVELS.lowest + LEVELS.step * Math.max(0, level));
    const kept = 1 - 1 / Math.max(MEMORY.days, MEMORY.alarms / perDay);
    budget.reached = budget.reached.map((cases) => Number((cases * kept).toPrecision(6)));
    budget.days *= kept;
    return budget;
  }
}
