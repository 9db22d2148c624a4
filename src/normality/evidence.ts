import type { FeatureKey, FeatureWords } from "../features/feature.ts";
import type { Usual } from "./profiles/usual.ts";

/** A step that is missing before the event at a position, or before one past the last. */
export interface Gap {
  readonly activity: string;
  readonly before: number;
}

/** One fact that speaks for or against a case. Reasons, suggestions and alarms are made of it; `evidenceText` words it. */
export interface Evidence {
  /** The feature that it is about, with the words that its family has for it. */
  readonly key: FeatureKey & FeatureWords;
  readonly value: number;
  /** Above 0 towards deviant: a model's contribution in log-odds or, without a model, the surprise in nats. */
  readonly weight: number;
  /** The positions in the case, from 1, that show it. Finding them takes a pass over the case: see `withEvents`. */
  readonly events: readonly number[];
  /** The ids of the other cases that it involves. A feature of one case alone has none. */
  readonly relatedCases: readonly string[];
  /** How the value stands among those of normal cases, where that is known. */
  readonly usual?: Usual;
  /** The value is one that the case had at some event, and may not be its latest. */
  readonly atSomePoint?: boolean;
  /** For a break of habit: what happened, and what was expected and how often. */
  readonly breach?: { readonly what: string; readonly expected: string };
  readonly gap?: Gap;
}

/** Evidence within one case, whose events have not been looked for. */
export function evidenceOf(key: Evidence["key"], value: number, weight: number): Evidence {
  return { key, value, weight, events: [], relatedCases: [] };
}
