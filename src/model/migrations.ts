/** The JSON of a model, before the schema has checked it. */
type Stored = { readonly plan?: object };

/** Step `n - 1` turns a model of format `n` into one of the next format that gives the same scores. */
const STEPS: readonly ((model: Stored) => Stored)[] = [
  // Format 1 took hours and weekdays from UTC, whatever offset a time was written with.
  (model) => ({ ...withFieldRenamed(model, "link", "calibration"), plan: { ...model.plan, utcHours: true } }),
];

/** The field keeps its place. */
export function withFieldRenamed(stored: object, from: string, to: string): object {
  return Object.fromEntries(Object.entries(stored).map(([name, value]) => [name === from ? to : name, value]));
}

export const MODEL_FORMAT: number = STEPS.length + 1;

/** A stored model of format `version`, in today's format. */
export function migrated(model: unknown, version: number): unknown {
  return STEPS.slice(version - 1).reduce((older, step) => step(older), (model ?? {}) as Stored);
}
