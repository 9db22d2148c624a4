import { stepsFor } from "../attribute-steps.ts";
import { type FeatureBuilder, family, type Step } from "../family.ts";
import { amountFeature } from "../feature.ts";

/** For each event attribute, how often each category occurs, or a summary of the numbers. */
export const aggregation = family({
  name: "aggregation",
  position: 60,
  reads: ["event attributes"],
  setUp: (builder) =>
    stepsFor(builder, "event", ({ name, values }, place) =>
      values ? valueCounts(builder, name, values, place) : numberSummary(builder, name, place),
    ),
});

function valueCounts({ features }: FeatureBuilder, name: string, values: readonly string[], place: number): Step {
  const counts = values.map((value) => ({ ...amountFeature("events", `events with ${name} ${value}`), value }));
  const first = features([amountFeature("events", `events with a rare or new ${name}`), ...counts], {
    attribute: name,
  });
  return (event, state) => {
    if (!Number.isNaN(event.values[place])) state.add(first + event.values[place] + 1, 1);
  };
}

function numberSummary({ features, slots }: FeatureBuilder, name: string, place: number): Step {
  const [mean, deviation, lowest, highest, total, change] = Object.entries({
    mean: `mean ${name}`,
    deviation: `standard deviation of ${name}`,
    lowest: `lowest ${name}`,
    highest: `highest ${name}`,
    total: `total ${name}`,
    change: `% change in ${name} since it was first given`,
  }).map(([measure, words]) => features([amountFeature(measure, words)], { attribute: name }));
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
