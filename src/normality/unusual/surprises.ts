import { once } from "../../core/once.ts";
import { type CountedHabit, HABIT_CLASSES, surpriseOf } from "../habits/habit.ts";
import type { TestListener } from "../habits/habit-tests.ts";
import type { CaseShare } from "../sequences/case-share.ts";
import type { StoredTree } from "../sequences/count-tree.ts";
import { ViewChances } from "../sequences/view-counts.ts";
import type { ViewListener } from "../sequences/views.ts";
import { CaseWalker, type Scope } from "./case-walker.ts";

/** What a log has shown to be usual. */
export interface Usage extends Scope {
  readonly habits: readonly CountedHabit[];
  readonly counts: StoredTree;
}

/** Stored weights follow this order, and then that of the views. */
export const CLASSES = [...new Set(Object.values(HABIT_CLASSES))];

/**
 * For each view: its greatest surprise and the next two, and the most that an outcome fell short of the likeliest one,
 * and of its own chance elsewhere. The last tells what is out of place from what is rare everywhere.
 */
export const PER_VIEW = 5;
/** A witness is a position, and three numbers: a habit, its measure and its peer group, or an outcome and two contexts. */
export const WITNESS = 4;

export const surpriseCount = (views: number): number => CLASSES.length + PER_VIEW * views;
const slotCount = (views: number): number => surpriseCount(views) + WITNESS * (CLASSES.length + views);

/** Nothing so likely is a surprise. */
const LIKELY = 0.35;

const chancesOfTree = new WeakMap<StoredTree, ViewChances>();

/** Keeps the greatest surprises of a case, in nats, and for each class and view the place of the greatest. None ever falls. */
export class Surprises {
  readonly walker: CaseWalker;
  readonly chances: ViewChances;
  readonly count: number;
  /** Where they lie in the values of a case's state, followed by the witnesses. */
  readonly first: number;
  readonly end: number;
  /** These hear of each broken habit, and of each outcome that is not a likely one. */
  onBreach?: TestListener;
  onSurprise?: ViewListener;
  onLikely?: ViewListener;

  /** With a `share`, that says what is taken off the counts. */
  constructor(usage: Usage, share?: CaseShare) {
    const { habits, counts } = usage;
    const walker = new CaseWalker(usage, slotCount);
    const { history, views } = walker;
    const chances = share ? new ViewChances(counts, share) : once(chancesOfTree, counts, () => new ViewChances(counts));
    [this.walker, this.chances, this.count] = [walker, chances, surpriseCount(views.count)];
    // Slots count from the end of a state, so those asked for last come first.
    const first = history.state.features;
    [this.first, this.end] = [first, first + slotCount(views.count)];
    const witnesses = first + this.count;
    const witness = (source: number, a: number, b: number, c: number): void => {
      const { values, events } = history.state;
      const at = witnesses + WITNESS * source;
      values[at] = events;
      values[at + 1] = a;
      values[at + 2] = b;
      values[at + 3] = c;
    };

    const classOf = habits.map(({ kind }) => CLASSES.indexOf(HABIT_CLASSES[kind]));
    walker.tests.hear = (at, measure) => {
      this.onBreach?.(at, measure);
      const { values } = history.state;
      const { peers } = habits[at];
      const surprise = surpriseOf(habits[at], measure, share?.of(counts.count.length + at));
      if (surprise <= values[first + classOf[at]]) return;
      values[first + classOf[at]] = surprise;
      witness(classOf[at], at, measure, peers ? history.latest(peers.column) + 1 || 0 : 0);
    };
    walker.onView = (view, outcome, near, far, farthest) => {
      const chance = chances.chanceOf(view, outcome, near, far, farthest);
      if (chance > LIKELY) return this.onLikely?.(view, outcome, near, far, farthest);
      this.onSurprise?.(view, outcome, near, far, farthest);
      const { values } = history.state;
      const at = first + CLASSES.length + PER_VIEW * view;
      const surprise = -Math.log(chance);
      if (surprise > values[at + 2]) {
        values[at + 2] = Math.min(surprise, values[at + 1]);
        values[at + 1] = Math.max(values[at + 1], Math.min(surprise, values[at]));
        if (surprise > values[at]) witness(CLASSES.length + view, outcome, near, far);
        values[at] = Math.max(values[at], surprise);
      }
      values[at + 3] = Math.max(values[at + 3], surprise + Math.log(chances.likeliest));
      values[at + 4] = Math.max(values[at + 4], surprise + Math.log(chances.anywhere));
    };
  }

  /** The surprises and witnesses of the case at hand. They change as it goes on. */
  current(): Float64Array {
    return this.walker.history.state.values.subarray(this.first, this.end);
  }
}
