import { sum } from "../../core/arrays.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import type { Evidence } from "../evidence.ts";
import { type CountedHabit, HABIT_CLASSES, type HabitClass } from "../habits/habit.ts";
import { FLOW_VIEWS, FlowView } from "../sequences/views.ts";
import { CLASSES, PER_VIEW, WITNESS } from "../unusual/surprises.ts";
import type { Unusualness } from "../unusual/unusualness.ts";
import { habitWords, type Measured } from "./habit-words.ts";
import type { SeenCase } from "./seen-case.ts";
import { type Sighting, ViewWords } from "./view-words.ts";

const FLOW_CLASSES: readonly HabitClass[] = ["missing step", "missing end", "order", "repetition"];
/** One wrong step surprises the views for this many events around it. */
const REACH = 3;

/** The greatest surprise of a class of habits or of a view. */
interface Source {
  readonly place: number;
  readonly position: number;
  readonly details: Float64Array;
  weight: number;
}

/** The positions, from 1, that show a breach at `position`: that one, and the step that the habit relates it to. */
export function eventsOfBreach(plan: FeaturePlan, habit: CountedHabit, position: number, seen: SeenCase): number[] {
  const related = plan.activities[(habit.kind === "repeat" ? habit.activity : habit.other) ?? -1];
  let earlier = related === undefined ? 0 : Math.min(position, seen.length + 1) - 1;
  while (earlier > 0 && seen.activityAt(earlier) !== related) earlier--;
  return [earlier, position].filter((at) => at >= 1 && at <= seen.length);
}

export function habitEvidence(
  plan: FeaturePlan,
  habit: CountedHabit,
  { position, ...measured }: Measured & { readonly position: number },
  seen: SeenCase,
): Evidence {
  const { what, expected } = habitWords(plan, habit, measured);
  const involves = [habit.other, habit.activity].flatMap((place) => plan.activities[place ?? -1] ?? []);
  const attribute = plan.attributes[habit.column ?? -1]?.name;
  const isGap = habit.kind === "missing" || habit.kind === "lacks";
  return {
    key: {
      family: "habit",
      measure: habit.kind,
      involves,
      attribute,
      name: habitWords(plan, habit).what,
      form: "flag",
    },
    value: 1,
    weight: 0,
    events: eventsOfBreach(plan, habit, position, seen),
    relatedCases: [],
    breach: { what, expected },
    gap: isGap ? { activity: involves[0], before: position } : undefined,
  };
}

export function sightingEvidence(words: ViewWords, sighting: Sighting, position: number, seen: SeenCase): Evidence {
  const { view } = sighting;
  // These two views judge a step by those that follow it.
  const back =
    view === FlowView.between ? 1 : view === FlowView.previous ? stepsBack(words, sighting, position, seen) : 0;
  const at = position - back;
  const breach = words.wordsFor(sighting, seen.activityAt(at));
  const around =
    view >= FLOW_VIEWS || !sighting.outcome ? [at] : view === FlowView.previous ? [at, at + 1] : [at - 1, at];
  return {
    key: { family: "sequence", measure: "rare", attribute: words.columnOf(view), name: breach.what, form: "flag" },
    value: 1,
    weight: 0,
    events: around.filter((event) => event >= 1 && event <= seen.length),
    relatedCases: [],
    breach,
  };
}

/** At the end of a case, the last steps are judged without waiting for three more. */
function stepsBack(words: ViewWords, { outcome }: Sighting, position: number, seen: SeenCase): number {
  if (position <= seen.length) return REACH;
  return [1, 2].find((back) => seen.activityAt(position - back) === words.activityOf(outcome)) ?? REACH;
}

/**
 * Turns the surprises of a case into evidence, the weightiest first. The weights add up to what the surprises add to
 * the log-odds. What one wrong step causes in several views is told once, by the habit that it breaks if there is one.
 */
export function breachEvidence(unusualness: Unusualness, surprises: Float64Array, seen: SeenCase): Evidence[] {
  const { plan, habits } = unusualness.normality;
  const words = new ViewWords(plan, unusualness.chances);
  const told: Source[] = [];
  const viewOf = ({ place }: Source): number => place - CLASSES.length;
  const isFlow = (source: Source): boolean =>
    viewOf(source) < 0 ? FLOW_CLASSES.includes(CLASSES[source.place]) : viewOf(source) < FLOW_VIEWS;
  const explains = (cause: Source, effect: Source): boolean => {
    const [distance, view] = [effect.position - cause.position, viewOf(effect)];
    if (view < 0)
      return isFlow(effect) && isFlow(cause) && areOneFault(habits[cause.details[0]], habits[effect.details[0]]);
    if (view < FLOW_VIEWS) return isFlow(cause) && Math.abs(distance) <= REACH;
    const isHandOver = (view - FLOW_VIEWS) % 2 === 1;
    if (CLASSES[cause.place] === HABIT_CLASSES.samePerson) return distance === 0;
    return isHandOver && (isFlow(cause) || viewOf(cause) === view - 1) && Math.abs(distance) <= 1;
  };
  for (const source of sourcesOf(unusualness, surprises)) {
    const cause = told.find((earlier) => explains(earlier, source));
    if (cause) cause.weight += source.weight;
    else told.push(source);
  }
  return told
    .sort((a, b) => b.weight - a.weight)
    .map((source) => {
      const { position, weight, details } = source;
      const [a, b, c] = details;
      const evidence =
        viewOf(source) < 0
          ? habitEvidence(plan, habits[a], { position, measure: b, peerGroup: c - 1 }, seen)
          : sightingEvidence(words, { view: viewOf(source), outcome: a, near: b, far: c }, position, seen);
      return { ...evidence, weight };
    });
}

/** A step that is skipped or done late breaks several habits about it. */
function areOneFault(first: CountedHabit, second: CountedHabit): boolean {
  return first.kind === "missing" && first.other === (second.kind === "lacks" ? second.other : second.activity);
}

/** In the order in which they are best at telling what happened. */
function sourcesOf(unusualness: Unusualness, surprises: Float64Array): Source[] {
  const parts = unusualness.contributions(surprises);
  const views = (parts.length - CLASSES.length) / PER_VIEW;
  const sources = Array.from({ length: CLASSES.length + views }, (_, place): Source => {
    const witness = parts.length + WITNESS * place;
    const first = CLASSES.length + PER_VIEW * (place - CLASSES.length);
    const weight = place < CLASSES.length ? parts[place] : sum(parts.subarray(first, first + PER_VIEW));
    return { place, position: surprises[witness], details: surprises.subarray(witness + 1, witness + WITNESS), weight };
  }).filter(({ position, weight }) => position > 0 && weight > 0);
  const flow = (source: Source): number =>
    Number(source.place >= CLASSES.length && source.place < CLASSES.length + FLOW_VIEWS);
  const greatest = ({ place }: Source): number =>
    surprises[CLASSES.length + PER_VIEW * (place - CLASSES.length)] +
    (place - CLASSES.length === FlowView.next ? 2 : 0);
  return sources.sort((a, b) => (flow(a) && flow(b) ? greatest(b) - greatest(a) : a.place - b.place));
}
