import type { Feature, FeatureKey } from "../features/feature.ts";
import { FLOW_VIEWS, type FlowView } from "../normality/sequences/views.ts";
import { CLASSES } from "../normality/unusual/surprises.ts";
import type { Unusualness } from "../normality/unusual/unusualness.ts";

/** A feature's key, whose `family` may also be `habit` or `sequence` for a surprise, and its name in the table. */
export interface FeatureColumn extends FeatureKey {
  /** No two differ only by capitals, and none is `case`, `prefix`, `score` or `base`. */
  readonly name: string;
}

const RESERVED = ["case", "prefix", "score", "base"];

const FLOW_WORDS: Record<keyof typeof FlowView, string> = {
  next: "a step given the steps before it",
  previous: "a step given the steps after it",
  between: "a step given the steps around it",
  done: "a step given all that was done so far",
  afterNext: "a step given the step two before it",
};
/** The surprises of each view, in their order. */
const VIEW_MEASURES = {
  greatest: "greatest surprise",
  second: "second greatest surprise",
  third: "third greatest surprise",
  "beyond likeliest": "surprise beyond the likeliest",
  "beyond elsewhere": "surprise beyond that elsewhere",
};

/** The features, and then the surprises of a model that knows what is usual. */
export function columnsOf(features: readonly Feature[], unusualness?: Unusualness): FeatureColumn[] {
  const taken = new Set(RESERVED);
  return [...features, ...(unusualness ? surpriseColumns(unusualness) : [])].map(
    ({ name: wanted, family, measure, attribute, value, involves }) => {
      // Spreadsheets and databases take names that differ only by capitals for one.
      let name = wanted;
      for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${wanted} (${copy})`;
      taken.add(name.toLowerCase());
      return { name, family, measure, attribute, value, involves };
    },
  );
}

function surpriseColumns({ walker, normality }: Unusualness): FeatureColumn[] {
  const views = Array.from({ length: walker.views.count }, (_, view) => {
    if (view < FLOW_VIEWS) return { about: Object.values(FLOW_WORDS)[view] };
    const { name } = normality.plan.attributes[walker.views.columns[(view - FLOW_VIEWS) >> 1]];
    return { about: `${name} given ${(view - FLOW_VIEWS) % 2 ? "the one before" : "the activity"}`, attribute: name };
  });
  return [
    ...CLASSES.map((measure) => ({ name: `surprise at a broken habit (${measure})`, family: "habit", measure })),
    ...views.flatMap(({ about, attribute }) =>
      Object.entries(VIEW_MEASURES).map(([measure, words]) => ({
        name: `${words} at ${about}`,
        family: "sequence",
        measure,
        attribute,
      })),
    ),
  ];
}
