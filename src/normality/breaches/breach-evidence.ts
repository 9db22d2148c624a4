import { flagText } from "../../context/flag-words.ts";
import type { RaisedFlag } from "../../context/flags.ts";
import { sum } from "../../core/arrays.ts";
import { percent } from "../../core/words.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import type { Evidence } from "../evidence.ts";
import { type CountedHabit, HABIT_CLASSES, type HabitClass } from "../habits/habit.ts";
import { FLOW_VIEWS, FlowView, Symbols } from "../sequences/views.ts";
import { CLASSES, PER_VIEW, WITNESS } from "../unusual/surprises.ts";
import type { Unusualness } from "../unusual/unusualness.ts";
import { habitWords, type Measured, tooEarlyWords } from "./habit-words.ts";
import type { SeenCase } from "./seen-case.ts";
import { type Sighting, stepsOf, ViewWords } from "./view-words.ts";

const FLOW_CLASSES: readonly HabitClass[] = ["missing step", "missing end", "order", "repetition"];
/** One wrong step surprises the views for this many events around it. */
const REACH = 3;
/** A view is told from this weight on, in log-odds. Without a count to show, it also takes this surprise, in nats. */
const [LEAST_WEIGHT, RARE_FROM] = [0.5, 3];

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
  const involves = [habit.other, habit.activity].flatMap((place) => plan.activities[place ?? -1] ?? []);
  const attribute = plan.attributes[habit.column ?? -1]?.name;
  // A step that comes later in the case is out of its place, and leaves no gap.
  let later = habit.kind === "missing" ? position + 1 : Infinity;
  while (later <= seen.length && seen.activityAt(later) !== involves[0]) later++;
  const comesLater = later <= seen.length;
  const isGap = !comesLater && (habit.kind === "missing" || habit.kind === "lacks");
  const evidence: Evidence = {
    key: {
      family: "habit",
      measure: habit.kind,
      involves,
      attribute,
      name: (comesLater ? tooEarlyWords : habitWords)(plan, habit).what,
      form: "flag",
    },
    value: 1,
    weight: 0,
    events: comesLater ? [position, later] : eventsOfBreach(plan, habit, position, seen),
    relatedCases: [],
    breach: comesLater ? tooEarlyWords(plan, habit) : habitWords(plan, habit, measured),
    gap: isGap ? { activity: involves[0], before: position } : undefined,
  };
  return withFlag(evidence, plan, seen.flags);
}

/** Evidence about a kind of flag names the cases behind it. Any other is returned as it is. */
export function withFlag(evidence: Evidence, { context }: FeaturePlan, flags: readonly RaisedFlag[] = []): Evidence {
  const { key, breach, value, usual } = evidence;
  const flag = value ? flags.find(({ kind }) => kind === key.measure) : undefined;
  if (!flag) return evidence;
  const share = usual?.kind === "category" ? `${percent(usual.share)} of ${usual.among} have that` : "";
  return {
    ...evidence,
    events: [flag.position],
    relatedCases: flag.cases,
    breach: { what: flagText(context, flag), expected: breach?.expected ?? share },
  };
}

export function sightingEvidence(words: ViewWords, sighting: Sighting, position: number, seen: SeenCase): Evidence {
  const { what, expected, places } = words.wordsFor(sighting, seen.activityAt(position));
  const positions = positionsOf(words, stepsOf(sighting), position, seen);
  return {
    key: { family: "sequence", measure: "rare", attribute: words.columnOf(sighting.view), name: what, form: "flag" },
    value: 1,
    weight: 0,
    events: places.map((place) => positions[place]).filter((event) => event >= 1 && event <= seen.length),
    relatedCases: [],
    breach: { what, expected },
  };
}

/** Of a run of steps that ends at `last`. They are found by name, since events that are no steps may lie between them. */
function positionsOf(words: ViewWords, steps: readonly number[], last: number, seen: SeenCase): number[] {
  const positions = [last];
  for (const step of steps.slice(0, -1).reverse()) {
    const name = words.activityOf(step);
    let at = step === Symbols.start ? 0 : positions[0] - 1;
    while (name !== undefined && at > 0 && seen.activityAt(at) !== name) at--;
    positions.unshift(at);
  }
  return positions;
}

/**
 * Turns the surprises of a case into evidence, the weightiest first. Each weight is what it adds to the log-odds, and the
 * slight surprises that every case has are left out. What one wrong step causes in several views is told once, by the
 * habit that it breaks if there is one.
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
    const isEnough = 2 * greatestOf(surprises, cause) >= greatestOf(surprises, effect);
    return isHandOver && ((isFlow(cause) && isEnough) || viewOf(cause) === view - 1) && Math.abs(distance) <= 1;
  };
  const sightingOf = (source: Source): Sighting => {
    const [outcome, near, far] = source.details;
    return { view: viewOf(source), outcome, near, far };
  };
  const sources = sourcesOf(unusualness, surprises);
  const vague = sources.filter((source) => viewOf(source) >= 0 && words.wordsFor(sightingOf(source)).isVague);
  for (const source of [...sources.filter((source) => !vague.includes(source)), ...vague]) {
    const cause = told.find((earlier) => explains(earlier, source));
    if (cause) cause.weight += source.weight;
    else told.push(source);
  }
  const isWorthTelling = (source: Source, rank: number): boolean => {
    if (viewOf(source) < 0 || (!rank && unusualness.marginOf(surprises) >= 0)) return true;
    const isWeighty = source.weight >= LEAST_WEIGHT;
    return vague.includes(source) ? isWeighty && greatestOf(surprises, source) >= RARE_FROM : isWeighty || !rank;
  };
  return told
    .sort((a, b) => b.weight - a.weight)
    .filter(isWorthTelling)
    .map((source) => {
      const { position, weight, details } = source;
      const [habit, measure, peerGroup] = details;
      const evidence =
        viewOf(source) < 0
          ? habitEvidence(plan, habits[habit], { position, measure, peerGroup: peerGroup - 1 }, seen)
          : sightingEvidence(words, sightingOf(source), position, seen);
      return { ...evidence, weight };
    });
}

const greatestOf = (surprises: Float64Array, { place }: Source): number =>
  surprises[place < CLASSES.length ? place : CLASSES.length + PER_VIEW * (place - CLASSES.length)];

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
  const greatest = (source: Source): number =>
    greatestOf(surprises, source) + (source.place - CLASSES.length === FlowView.next ? 2 : 0);
  return sources.sort((a, b) => (flow(a) && flow(b) ? greatest(b) - greatest(a) : a.place - b.place));
}
