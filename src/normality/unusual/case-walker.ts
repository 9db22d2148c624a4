import type { FeaturePlan } from "../../features/plan.ts";
import type { LogEvents } from "../../features/rows/log-events.ts";
import { EncodedEvent } from "../../features/state/case-state.ts";
import type { EventLog } from "../../log/log.ts";
import type { Habit } from "../habits/habit.ts";
import { HabitTests } from "../habits/habit-tests.ts";
import { History, type Step } from "../habits/history.ts";
import { filled, Lacks, type SampledCase } from "../habits/sampled-cases.ts";
import { type ViewListener, Views } from "../sequences/views.ts";

/** What is looked at in each case. */
export interface Scope {
  /** The activities and columns. It has no families. */
  readonly plan: FeaturePlan;
  /** Only the events in this phase of their lifecycle are steps. */
  readonly phase: number;
  readonly habits: readonly Habit[];
  /** The columns in which a new value is no surprise. */
  readonly turnover: readonly number[];
}

/** Takes a case through all views and habits, one event at a time. Counting and scoring both go through it. */
export class CaseWalker {
  readonly history: History;
  readonly views: Views;
  readonly tests: HabitTests;
  /** The first of the slots that were asked for. */
  readonly firstSlot: number;
  onView: ViewListener = () => {};
  readonly #phase: number;
  readonly #event: EncodedEvent;

  /** `slotsFor` says how many numbers the listeners keep in a case's state, given the number of views. */
  constructor({ plan, phase, habits, turnover }: Scope, slotsFor: (views: number) => number = () => 0) {
    this.views = new Views(plan, History.FIRST_FREE_SLOT, turnover);
    this.firstSlot = History.FIRST_FREE_SLOT + this.views.slots;
    this.history = new History(plan, this.views.slots + slotsFor(this.views.count));
    this.#phase = phase;
    this.#event = new EncodedEvent(plan.attributes.length);
    this.tests = new HabitTests(habits, this.history);
  }

  push(step: Step): void {
    const { history } = this;
    history.state.events++;
    history.read(step);
    if (step.phase !== this.#phase) {
      if (step.note) this.tests.atNote(step.note);
      return;
    }
    this.tests.atStep(step);
    this.views.atStep(history, step, this.onView);
    history.add(step);
  }

  /** The end counts as one more event. */
  end(): void {
    const { history } = this;
    if (!history.steps) return;
    history.state.events++;
    this.tests.atEnd();
    this.views.atEnd(history, this.onView);
  }

  walkSampled({ steps, lacks }: SampledCase): void {
    this.history.restart(!!(lacks & Lacks.beginning));
    for (let at = 0; at < steps.length; at++) this.push(filled(this.#event, steps[at]));
    if (!(lacks & Lacks.end)) this.end();
  }

  /** Walks the first `length` events of a case, and its end if it is reached. `after` hears of each event, its end included. */
  walkCase(
    log: EventLog,
    events: LogEvents,
    caseIndex: number,
    length: number,
    lacks: number,
    after?: () => void,
  ): void {
    const first = log.caseStart[caseIndex];
    const end = log.caseStart[caseIndex + 1];
    this.history.restart(!!(lacks & Lacks.beginning));
    events.openCase(caseIndex);
    for (let index = first; index < first + length; index++) {
      events.read(index);
      this.push(events.event);
      if (index === end - 1 && !(lacks & Lacks.end)) this.end();
      after?.();
    }
  }
}
