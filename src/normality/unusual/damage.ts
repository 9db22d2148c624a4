import type { Random } from "../../core/random.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { DAY } from "../../log/time-units.ts";
import type { Step } from "../habits/history.ts";
import type { SampledCase } from "../habits/sampled-cases.ts";
import { viewedColumns } from "../sequences/views.ts";

/** Changes the steps of a case in place, at or from the step `at`. It says whether it could. */
type Harm = (steps: Step[], at: number) => boolean;

const TRIES = 8;

/** Returns a function that makes a copy of a case with one thing wrong, in any way that the log could show. */
export function damager(
  cases: readonly SampledCase[],
  plan: FeaturePlan,
  random: Random,
): (whole: SampledCase) => SampledCase | undefined {
  const anyStep = (): Step | undefined => random.pick(random.pick(cases).steps);
  const harms = [
    ...flowHarms(plan, random, anyStep),
    ...categoryHarms(plan, random, anyStep),
    ...(plan.time === undefined ? [] : timeHarms(random)),
    ...valueHarms(plan, random),
  ];
  return ({ steps: whole, lacks }) => {
    const harm = random.pick(harms);
    for (let attempt = 0; attempt < TRIES && whole.length; attempt++) {
      const steps = [...whole];
      if (harm(steps, random.below(steps.length))) return { steps, lacks };
    }
    return undefined;
  };
}

function changed(step: Step, changes: Partial<Step>): Step {
  const { activity, phase, time, wallTime, person, values, note } = { ...step, ...changes };
  return { activity, phase, time, wallTime, person, values, note };
}

function flowHarms({ activities, attributes }: FeaturePlan, random: Random, anyStep: () => Step | undefined): Harm[] {
  const few = (): number => 1 + random.below(1 + random.below(3));
  /** A step in a new place takes its time from its new neighbours, so that only the flow gives it away. */
  const insert = (steps: Step[], at: number, added: readonly Step[]): void => {
    const [before, after] = [steps[at - 1] ?? steps[at], steps[at] ?? steps[at - 1]];
    const { time, wallTime } = random.chance(0.5) ? before : after;
    const inCase = (step: Step): number[] =>
      attributes.map(({ level }, column) => (level === "case" ? before : step).values[column]);
    steps.splice(at, 0, ...added.map((step) => changed(step, { time, wallTime, values: inCase(step) })));
  };
  const ordered =
    (harm: (steps: Step[], at: number) => unknown): Harm =>
    (steps, at) => {
      const before = steps.map(({ activity }) => activity).join();
      harm(steps, at);
      return steps.length > 0 && steps.map(({ activity }) => activity).join() !== before;
    };
  const move = (steps: Step[], at: number): void => {
    const moved = steps.splice(at, Math.min(few(), steps.length - 1));
    const distance = (random.chance(0.5) ? 1 : -1) * (1 + random.below(5));
    insert(steps, Math.max(0, Math.min(steps.length, at + distance)), moved);
  };
  const add = (steps: Step[]): void => {
    for (let left = few(); left > 0; left--) {
      const step = anyStep();
      // A step may also be one that hardly belongs to the process.
      const activity = random.chance(0.5) ? step?.activity : random.below(activities.length + 1) - 1;
      if (step) insert(steps, random.below(steps.length + 1), [changed(step, { activity })]);
    }
  };
  const repeat = (steps: Step[], at: number): void => {
    const part = steps.slice(at, at + few());
    insert(steps, Math.min(steps.length, at + part.length + random.below(1 + random.below(5))), part);
  };
  return [(steps: Step[], at: number) => steps.splice(at, few()), add, repeat, move, move].map(ordered);
}

function categoryHarms(plan: FeaturePlan, random: Random, anyStep: () => Step | undefined): Harm[] {
  const columns = viewedColumns(plan);
  const takeFrom = (steps: Step[], at: number, column: number, source?: Step): boolean => {
    const [step, value] = [steps[at], source?.values[column] ?? Number.NaN];
    if (Number.isNaN(value + step.values[column]) || value === step.values[column]) return false;
    const person = plan.attributes[column].name === plan.resource ? source?.person : step.person;
    steps[at] = changed(step, { person, values: Array.from(step.values).with(column, value) });
    return true;
  };
  const someoneElse: Harm = (steps, at) => {
    if (random.chance(0.5)) takeFrom(steps, random.below(steps.length), random.pick(columns), anyStep());
    return takeFrom(steps, at, random.pick(columns), anyStep());
  };
  const twoDuties: Harm = (steps, at) => takeFrom(steps, at, columns[0], steps[random.below(at)]);
  if (!columns.length) return [];
  return plan.attributes[columns[0]].name === plan.resource ? [someoneElse, twoDuties] : [someoneElse];
}

function timeHarms(random: Random): Harm[] {
  /** Moves a step, and leaves the waits between the later ones as they are. */
  const shift = (steps: Step[], at: number, by: number): boolean => {
    for (let later = at; later < steps.length; later++) {
      const { time, wallTime } = steps[later];
      steps[later] = changed(steps[later], { time: time + by, wallTime: later === at ? wallTime + by : wallTime });
    }
    return Math.abs(by) > 0;
  };
  const waitAt = (steps: Step[], at: number): number => steps[at].time - steps[at - 1]?.time;
  const rush: Harm = (steps, at) => shift(steps, at, -waitAt(steps, at) * (1 - 0.01 * random.uniform() ** 3));
  const delay: Harm = (steps, at) =>
    shift(steps, at, 7 * DAY * Math.round((waitAt(steps, at) * (10 + 90 * random.uniform())) / (7 * DAY)));
  const anyHour: Harm = (steps, at) => {
    const { wallTime } = steps[at];
    steps[at] = changed(steps[at], { wallTime: wallTime + (random.below(7) + 0.3 + 0.4 * random.uniform()) * DAY });
    return wallTime % DAY !== 0 && !Number.isNaN(wallTime);
  };
  return [rush, anyHour, (steps, at) => (random.chance(0.5) ? delay : rush)(steps, at)];
}

function valueHarms({ attributes }: FeaturePlan, random: Random): Harm[] {
  const columns = [...attributes.keys()].filter((column) => !attributes[column].values);
  const scale: Harm = (steps, at) => {
    const column = random.pick(columns);
    const factor = (1.2 * 100 ** random.uniform()) ** (random.chance(0.75) ? 1 : -1);
    const isGiven = Math.abs(steps[at].values[column]) > 0;
    for (const [place, step] of steps.entries()) {
      if (place !== at && attributes[column].level === "event") continue;
      steps[place] = changed(step, { values: Array.from(step.values).with(column, factor * step.values[column]) });
    }
    return isGiven;
  };
  return columns.length ? [scale, scale] : [];
}
