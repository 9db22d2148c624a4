import { bareName } from "../log/log.ts";
import { type FeatureBuilder, oneHot, type Step } from "./family.ts";
import { amountFeature, type Feature, flagFeature, type NewFeature } from "./feature.ts";
import type { PlannedAttribute } from "./plan.ts";

/** Sets up a step for each planned attribute of a level, for the dates or for the others; `place` is where the event holds its value. */
export function stepsFor(
  builder: FeatureBuilder,
  level: PlannedAttribute["level"],
  stepOf: (attribute: PlannedAttribute, place: number) => Step,
  { dates = false } = {},
): Step[] {
  return builder.plan.attributes.flatMap((attribute, place) => {
    if (attribute.level !== level || !!attribute.date !== dates) return [];
    const step = stepOf(attribute, place);
    if (attribute.knownFrom) return [heldBack(builder, attribute.knownFrom, place, step)];
    if (level === "event") return [step];
    builder.describes(step);
    return [];
  });
}

const Hold = { empty: 0, holding: 1, released: 2 } as const;

/** Keeps an attribute's latest value from `step` until one of the activities occurs. */
function heldBack({ plan, slots }: FeatureBuilder, activities: readonly number[], place: number, step: Step): Step {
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

interface Naming extends Pick<Feature, "scope"> {
  /** What the value is called, and what it is called when any event of the case may be meant. */
  readonly subject: string;
  readonly ofSomeEvent?: string;
}

/** The latest value that was given. */
export function latestValue(
  builder: FeatureBuilder,
  { name, values }: PlannedAttribute,
  place: number,
  { scope, subject, ofSomeEvent }: Naming,
): Step {
  const add = (features: NewFeature[]): number => builder.features(features, { scope, attribute: name });
  const said = (about: string, what: string): [string, string] => [`${about} is ${what}`, `${about} is not ${what}`];
  if (values) {
    const flags = [undefined, ...values].map((value) => {
      const what = value ?? "a rare or new value";
      const flag = flagFeature({ measure: "is", value }, ...said(subject, what));
      return ofSomeEvent ? { ...flag, ofSomeEvent: said(ofSomeEvent, what) } : flag;
    });
    const mark = oneHot(builder, add(flags));
    return (event, state) => {
      if (!Number.isNaN(event.values[place])) mark(state, event.values[place] + 1);
    };
  }
  // A missing number reads as 0, so a second feature tells the two apart.
  const given = said(scope === "case" ? subject : bareName(name), "given");
  const first = add([
    amountFeature("value", subject),
    { ...flagFeature({ measure: "given" }, ...given), ofSomeEvent: given },
  ]);
  return (event, state) => {
    if (Number.isNaN(event.values[place])) return;
    state.set(first, event.values[place]);
    state.set(first + 1, 1);
  };
}
