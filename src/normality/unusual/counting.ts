import { LogEvents } from "../../features/rows/log-events.ts";
import { caseLength } from "../../log/log.ts";
import { type PlainLog, revived } from "../../log/plain-log.ts";
import type { CountedHabit } from "../habits/habit.ts";
import { CountTree, type StoredTree } from "../sequences/count-tree.ts";
import { variantCopies } from "../sequences/variants.ts";
import { ViewCounter } from "../sequences/view-counts.ts";
import { CaseWalker, type Scope } from "./case-walker.ts";

/** Some cases to count, as plain data. */
export interface CountJob {
  readonly scope: Scope;
  readonly log: PlainLog;
  /** The ends that each case lacks. */
  readonly lacks: Uint8Array;
}

export interface Counts {
  readonly tree: StoredTree;
  /** For each habit: the cases that it applies to, and those that break it. */
  readonly tested: Int32Array;
  readonly broken: Int32Array;
}

export function countCases({ scope, log: plain, lacks }: CountJob): Counts {
  const log = revived(plain);
  const [broken, brokenIn] = [0, 1].map(() => new Int32Array(scope.habits.length));
  const [walker, counter, events] = [new CaseWalker(scope), new ViewCounter(), new LogEvents(log, scope.plan)];
  const { history, views, tests } = walker;
  walker.onView = counter.hear;
  tests.hear = (habit) => {
    if (brokenIn[habit] !== history.cases) broken[habit]++;
    brokenIn[habit] = history.cases;
  };
  // The cases of a variant ask the same about their flow, so the first is counted for all.
  const copies = variantCopies(log, lacks);
  for (let caseIndex = 0; caseIndex < lacks.length; caseIndex++) {
    views.asksFlow = copies[caseIndex] > 0;
    counter.openCase(copies[caseIndex]);
    walker.walkCase(log, events, caseIndex, caseLength(log, caseIndex), lacks[caseIndex]);
  }
  return { tree: counter.finish(), tested: tests.applied("cases"), broken };
}

/** Adds up the counts of the parts of a log. In the order of the cases, any division gives the same result. */
export class CountTotals {
  readonly #tree = new CountTree();
  #habits: CountedHabit[];

  constructor({ habits }: Scope) {
    this.#habits = habits.map((habit) => ({ ...habit, cases: 0, broken: 0 }));
  }

  add({ tree, tested, broken }: Counts): void {
    this.#tree.add(tree);
    this.#habits = this.#habits.map((habit, at) => ({
      ...habit,
      cases: habit.cases + tested[at],
      broken: habit.broken + broken[at],
    }));
  }

  finish(): { habits: CountedHabit[]; counts: StoredTree } {
    return { habits: this.#habits, counts: this.#tree.stored() };
  }
}
