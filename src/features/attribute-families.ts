import { bareName } from "../log/log.ts";
import { isFlag, oneHot, type Registry, type Step } from "./family.ts";
import type { PlannedAttribute } from "./plan.ts";

/** Sets up a step for each planned attribute of a level; `place` is where the event holds its value. */
function stepsFor(
  registry: Registry,
  level: PlannedAttribute["level"],
  stepOf: (attribute: PlannedAttribute, place: number) => Step,
): Step[] {
  return registry.plan.attributes.flatMap((attribute, place) => {
    if (attribute.level !== level) return [];
    const step = stepOf(attribute, place);
    if (attribute.knownFrom) return [heldBack(registry, attribute.knownFrom, place, step)];
    if (level === "event") return [step];
    registry.describes(step);
    return [];
  });
}

const Hold = { empty: 0, holding: 1, released: 2 } as const;

/** Keeps an attribute's latest value from `step` until one of the activities occurs. */
function heldBack({ plan, slots }: Registry, activities: readonly number[], place: number, step: Step): Step {
  const [stage, held] = [slots(1), slots(1)];
  const releases = new Uint8Array(plan.activities.length);
  for (const activity of activities) releases[activity] = 1;
  return (event, state) => {
    if (state.slot(stage) === Hold.released) return step(event, state);
    const given = event.values[place];
    if (!Number.isNaN(given)) {
      state.keep(stage, Hold.holding);
      state.keep(held, given);
    }
    if (event.activity < 0 || !releases[event.activity]) return;
    if (state.slot(stage) === Hold.holding) event.values[place] = state.slot(held);
    step(event, state);
    event.values[place] = given;
    state.keep(stage, Hold.released);
  };
}

/** The latest value that was given. */
function latestValue(registry: Registry, { name, values }: PlannedAttribute, place: number, subject: string): Step {
  if (values) {
    const names = ["a rare or new value", ...values].map((value) => isFlag(subject, value));
    const mark = oneHot(registry, registry.features(names, name));
    return (event, state) => {
      if (!Number.isNaN(event.values[place])) mark(state, event.values[place] + 1);
    };
  }
  // A missing number reads as 0, so a second feature tells the two apart.
  const first = registry.features([subject, isFlag(bareName(name), "given")], name);
  return (event, state) => {
    if (Number.isNaN(event.values[place])) return;
    state.set(first, event.values[place]);
    state.set(first + 1, 1);
  };
}

export function caseAttributes(registry: Registry): Step[] {
  return stepsFor(registry, "case", (attribute, place) =>
    latestValue(registry, attribute, place, bareName(attribute.name)),
  );
}

export function lastValues(registry: Registry): Step[] {
  return stepsFor(registry, "event", (attribute, place) =>
    latestValue(registry, attribute, place, `the latest ${attribute.name}`),
  );
}

export function aggregation(registry: Registry): Step[] {
  return stepsFor(registry, "event", ({ name, values }, place) =>
    values ? valueCounts(registry, name, values, place) : numberSummary(registry, name, place),
  );
}

function valueCounts({ features }: Registry, name: string, values: readonly string[], place: number): Step {
  const names = [`events with a rare or new ${name}`, ...values.map((value) => `events with ${name} ${value}`)];
  const first = features(names, name);
  return (event, state) => {
    if (!Number.isNaN(event.values[place])) state.add(first + event.values[place] + 1, 1);
  };
}

function numberSummary({ features, slots }: Registry, name: string, place: number): Step {
  const [mean, deviation, lowest, highest, total, change] = [
    `mean ${name}`,
    `standard deviation of ${name}`,
    `lowest ${name}`,
    `highest ${name}`,
    `total ${name}`,
    `% change in ${name} since it was first given`,
  ].map((feature) => features([feature], name));
  const [count, squares, original] = [slots(1), slots(1), slots(1)];
  return (event, state) => {
    const value = event.values[place];
    if (Number.isNaN(value)) return;
    const seen = state.slot(count) + 1;
    state.keep(count, seen);
    if (seen === 1) state.keep(original, value);
    // Welford's update, which keeps the deviation of equal values at exactly 0.
    const surprise = value - state.values[mean];
    state.add(mean, surprise / seen);
    state.keep(squares, state.slot(squares) + surprise * (value - state.values[mean]));
    state.set(deviation, Math.sqrt(state.slot(squares) / seen));
    if (seen === 1 || value < state.values[lowest]) state.set(lowest, value);
    if (seen === 1 || value > state.values[highest]) state.set(highest, value);
    state.add(total, value);
    const base = state.slot(original);
    if (base) state.set(change, (100 * (value - base)) / Math.abs(base));
  };
}
