import type { FeaturePlan } from "../../features/plan.ts";
import { LogEvents } from "../../features/rows/log-events.ts";
import { EncodedEvent } from "../../features/state/case-state.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import type { History, Step } from "./history.ts";

/** Which ends of a case the log lacks, as bits. */
export const Lacks = { end: 1, beginning: 2 } as const;

/** The steps of a case as objects, which can be gone through many times, and damaged. */
export interface SampledCase {
  readonly steps: readonly Step[];
  readonly lacks: number;
}

/** One case of that many events would otherwise be most of the sample, and be gone through again for each of its copies. */
const MOST_EVENTS = 2500;

/** Only the events in `phase` are steps. */
export function sampledCases(
  log: EventLog,
  { plan, phase }: { readonly plan: FeaturePlan; readonly phase: number },
  cases: Int32Array,
  lacks: Uint8Array,
): SampledCase[] {
  const events = new LogEvents(log, plan);
  return Array.from(cases, (caseIndex) => {
    const steps: Step[] = [];
    let note: Step["note"];
    events.openCase(caseIndex);
    const [first, length] = [log.caseStart[caseIndex], caseLength(log, caseIndex)];
    for (let index = first; index < first + Math.min(length, MOST_EVENTS); index++) {
      events.read(index);
      // A note at an event that is no step passes to the next step.
      note ??= events.event.note;
      if (events.event.phase !== phase) continue;
      const { activity, time, wallTime, person, values: given } = events.event;
      const values: number[] = [];
      for (let column = 0; column < given.length; column++) values.push(given[column]);
      steps.push({ activity, phase, time, wallTime, person, values, note });
      note = undefined;
    }
    return { steps, lacks: lacks[caseIndex] | (length > MOST_EVENTS ? Lacks.end : 0) };
  });
}

/** `atStep` sees the history before the step, and `atEnd` that of a case that has ended. */
interface Visitor {
  atStep(step: Step): void;
  atEnd(): void;
}

export function walk(cases: readonly SampledCase[], history: History, visitor: Visitor): void {
  const event = new EncodedEvent(history.plan.attributes.length);
  for (const sampled of cases) walkOne(sampled, event, history, visitor);
}

function walkOne({ steps, lacks }: SampledCase, event: EncodedEvent, history: History, visitor: Visitor): void {
  history.restart(!!(lacks & Lacks.beginning));
  for (let at = 0; at < steps.length; at++) {
    history.read(filled(event, steps[at]));
    visitor.atStep(event);
    history.add(event);
  }
  if (!(lacks & Lacks.end)) visitor.atEnd();
}

/** A step as the event of a log. Code that sees only one shape of step is compiled once, and not again for each. */
export function filled(event: EncodedEvent, step: Step): EncodedEvent {
  event.activity = step.activity;
  event.phase = step.phase;
  event.time = step.time;
  event.wallTime = step.wallTime;
  event.person = step.person;
  event.note = step.note;
  for (let column = 0; column < step.values.length; column++) event.values[column] = step.values[column];
  return event;
}
