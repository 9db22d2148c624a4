import type { Feature } from "../features/feature.ts";
import type { FeatureMatrix } from "../features/rows/matrix.ts";
import type { Evidence } from "./evidence.ts";

/** A case, event by event. */
export interface Trace {
  /** A row for each event. */
  readonly prefixes: FeatureMatrix;
  readonly features: readonly Feature[];
  readonly activities: readonly string[];
  /** A code for the person behind each event; all the same if nobody is named. */
  readonly people: ArrayLike<number>;
}

/** Adds the events that changed the feature, and for each the latest earlier events of the other activities in it. */
export function withEvents(evidence: Evidence, feature: number, trace: Trace): Evidence {
  const { prefixes, activities, people } = trace;
  const { scope, attribute, involves = [] } = trace.features[feature];
  // What describes the whole case, or grows with every event, points nowhere in particular.
  if (!evidence.value || scope === "case" || scope === "trace") return evidence;
  const events = [...activities.keys()];
  const setting = events.filter((event) => sets(prefixes, event, feature));
  const behind = new Set(scope === "latest" && !evidence.atSomePoint ? setting.slice(-1) : setting);
  const latest = new Map<string, number>();
  const isLoop = involves.every((activity) => activity === involves[0]);
  // Activities that a column relates, such as two duties, count only in the hands of one person.
  const related =
    attribute !== undefined && setting.length ? events.filter((event) => people[event] === people[setting[0]]) : events;
  for (const event of involves.length ? related : []) {
    for (const other of behind.has(event) ? involves : []) {
      const earlier = other !== activities[event] || isLoop ? latest.get(other) : undefined;
      if (earlier !== undefined) behind.add(earlier);
    }
    latest.set(activities[event], event);
  }
  return { ...evidence, events: Array.from(behind, (event) => event + 1).sort((a, b) => a - b) };
}

/** Whether a row changes a feature to a value other than 0. */
function sets({ rowStart, feature: changed, value }: FeatureMatrix, row: number, feature: number): boolean {
  const at = changed.subarray(rowStart[row], rowStart[row + 1]).indexOf(feature);
  return at >= 0 && value[rowStart[row] + at] !== 0;
}
