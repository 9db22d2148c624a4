import { once } from "../../core/once.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import { LEAST_CASES, MOST_BROKEN } from "../habits/candidates.ts";
import type { ViewChances } from "../sequences/view-counts.ts";
import { FIRST_PLACE, FLOW_VIEWS, FlowView, Symbols } from "../sequences/views.ts";
import { LogUnusualness, type Normality } from "../unusual/unusualness.ts";
import type { Exception } from "./exception.ts";

type Growing = Exception & { readonly [List in "cases" | "positions" | "measures" | "peerGroups"]: number[] };
type Shared = Pick<Exception, "habit" | "sighting" | "comesLater" | "population">;

/** A step, or a step's person or value, is an exception in up to this share of the cases that could have it. */
const RARE = 0.03;

const growing = (shared: Shared): Growing => ({ ...shared, cases: [], positions: [], measures: [], peerGroups: [] });

/** Goes through a log once, and gives its exceptions and the log-odds that each case is unusual. */
export function collectExceptions(
  log: EventLog,
  normality: Normality,
  lacks: Uint8Array,
): { exceptions: Exception[]; unusual: Float32Array } {
  const { habits } = normality;
  const unusualness = new LogUnusualness(normality, log, lacks);
  const { walker, chances } = unusualness;
  const { history } = walker;
  const byHabit = new Map<number, Growing>();
  const bySighting = new Map<number, Growing | false>();
  let caseIndex = 0;
  const add = (to: Growing, position: number, measure = 0, peerGroup = -1): void => {
    if (to.cases.at(-1) === caseIndex) return;
    to.cases.push(caseIndex);
    to.positions.push(position);
    to.measures.push(measure);
    to.peerGroups.push(peerGroup);
  };

  const breaches: { at: number; position: number; measure: number; peerGroup: number }[] = [];
  unusualness.onBreach = (at, measure) => {
    const { peers } = habits[at];
    const peerGroup = peers ? (history.latest(peers.column) + 1 || 0) - 1 : -1;
    breaches.push({ at, position: history.state.events, measure, peerGroup });
  };
  const surprising = new Set<Exception>();
  const sight = (view: number, outcome: number, near: number, isSurprise: boolean): void => {
    const isAsked = view === FlowView.next || (view >= FLOW_VIEWS && (view - FLOW_VIEWS) % 2 === 0);
    if (!isAsked || !outcome || (!near && view !== FlowView.next)) return;
    for (const context of view === FlowView.next ? [Symbols.unknown, near] : [near]) {
      if (!chances.isSharedButRare(view, outcome, context)) continue;
      const exception = once(bySighting, (outcome * 2 ** 16 + context) * 64 + view, () => {
        const population = rareAmong(chances, view, outcome, context);
        return (
          population > 0 && growing({ sighting: { view, outcome, near: context, far: Symbols.unknown }, population })
        );
      });
      if (!exception) continue;
      add(exception, history.state.events);
      if (isSurprise) surprising.add(exception);
    }
  };
  unusualness.onSurprise = (view, outcome, near) => sight(view, outcome, near, true);
  // A rare step is told with all of its cases, also those in which what came before made it likely.
  unusualness.onLikely = (view, outcome, near) => sight(view, outcome, near, false);

  const unusual = new Float32Array(log.caseIds.length);
  for (; caseIndex < unusual.length; caseIndex++) {
    unusualness.walk(caseIndex, caseLength(log, caseIndex));
    unusual[caseIndex] = unusualness.margin();
    for (const { at, position, measure, peerGroup } of breaches) {
      const habit = habits[at];
      const comesLater = habit.kind === "missing" && history.times(habit.other ?? 0) > 0;
      const exception = once(byHabit, 2 * at + Number(comesLater), () =>
        growing({ habit, comesLater, population: habit.cases }),
      );
      add(exception, position, measure, peerGroup);
    }
    breaches.length = 0;
  }
  const isRare = ({ cases, population }: Exception): boolean => cases.length <= 1.2 * MOST_BROKEN.habit * population;
  return {
    exceptions: [...byHabit.values(), ...surprising].filter(isRare),
    unusual,
  };
}

/** The number of cases that could have had an outcome in a context, if it is rare among them. Otherwise 0. */
function rareAmong(chances: ViewChances, view: number, outcome: number, context: number): number {
  const casesWith = (symbol: number): number =>
    symbol >= FIRST_PLACE
      ? chances.tally(FlowView.next, symbol).cases
      : chances.tally(FlowView.next, 0, Symbols.start).of;
  const { cases } = context ? chances.tally(view, outcome, context) : chances.tally(view, outcome);
  // Two things that are rare themselves are no more than that together.
  const withOutcome = !context
    ? Infinity
    : view === FlowView.next
      ? casesWith(outcome)
      : 4 * chances.tally(view, outcome).cases;
  const population = Math.min(casesWith(context), withOutcome);
  return population >= LEAST_CASES && cases <= RARE * population ? population : 0;
}
