import type { Evidence, Gap } from "../normality/evidence.ts";
import { evidenceText } from "../normality/wording.ts";

/** Evidence as the library and the commands give it out. */
export interface Reason {
  /** In the log's own words: "Change Price occurs 3 times; normal cases: 0". */
  readonly text: string;
  readonly feature: string;
  readonly value: number;
  /** In log-odds: above 0 towards deviant, and below 0 away from it. */
  readonly contribution: number;
  /** Present if it is about a missing step. */
  readonly gap?: Gap;
  /** Present if it is about earlier cases too: their ids. */
  readonly relatedCases?: readonly string[];
}

export function reasonOf(evidence: Evidence): Reason {
  const { key, value, weight, gap, relatedCases } = evidence;
  return {
    text: evidenceText(evidence),
    feature: key.name,
    value,
    contribution: weight,
    ...(gap && { gap }),
    ...(relatedCases.length > 0 && { relatedCases }),
  };
}
