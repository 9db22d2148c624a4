import { habitEvidence, sightingEvidence } from "../breaches/breach-evidence.ts";
import { type BreachWords, habitWords } from "../breaches/habit-words.ts";
import { type SightingWords, ViewWords } from "../breaches/view-words.ts";
import type { Evidence } from "../evidence.ts";
import type { LogUnusualness } from "../unusual/unusualness.ts";
import type { Exception } from "./exception.ts";

const NO_SIGHTING = { view: 0, outcome: 0, near: 0, far: 0 };

/** What the cases of an exception have in common. */
export function exceptionWords(
  { normality: { plan }, chances }: LogUnusualness,
  exception: Exception,
): BreachWords & Pick<SightingWords, "population"> {
  const { habit, sighting = NO_SIGHTING, comesLater } = exception;
  if (!habit) return new ViewWords(plan, chances).wordsFor(sighting);
  const words = habitWords(plan, habit);
  if (!comesLater) return words;
  const [name, other] = [habit.activity, habit.other ?? 0].map((place) => plan.activities[place]);
  return { what: `${name} comes before ${other}`, expected: words.expected.replace(/have it$/, `have ${other} first`) };
}

/** What shows it in the case at the place `member` among its cases, which has `length` events. */
export function exceptionEvidence(
  unusualness: LogUnusualness,
  exception: Exception,
  member: number,
  length: number,
): Evidence {
  const { plan } = unusualness.normality;
  const { habit, sighting = NO_SIGHTING, cases, positions, measures, peerGroups } = exception;
  const [seen, position] = [unusualness.seenCase(cases[member], length), positions[member]];
  return habit
    ? habitEvidence(plan, habit, { position, measure: measures[member], peerGroup: peerGroups[member] }, seen)
    : sightingEvidence(new ViewWords(plan, unusualness.chances), sighting, position, seen);
}
