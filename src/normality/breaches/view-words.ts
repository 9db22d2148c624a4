import { counted, thousands } from "../../core/words.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { shownName } from "../../log/shown-name.ts";
import type { ViewChances } from "../sequences/view-counts.ts";
import { FIRST_PLACE, FLOW_VIEWS, FlowView, Symbols, viewedColumns } from "../sequences/views.ts";
import { type BreachWords, shareText } from "./habit-words.ts";

/** A surprising outcome in a view, with its two nearest contexts. */
export interface Sighting {
  readonly view: number;
  readonly outcome: number;
  readonly near: number;
  readonly far: number;
}

/** Words what the views find. A step that the model has no name for is called `rareName`. */
export class ViewWords {
  readonly #plan: FeaturePlan;
  readonly #chances: ViewChances;
  readonly #columns: readonly number[];

  constructor(plan: FeaturePlan, chances: ViewChances) {
    this.#plan = plan;
    this.#chances = chances;
    this.#columns = viewedColumns(plan);
  }

  /** The name of the column that a view is about. */
  columnOf(view: number): string | undefined {
    return view < FLOW_VIEWS ? undefined : this.#plan.attributes[this.#columns[(view - FLOW_VIEWS) >> 1]].name;
  }

  activityOf(symbol: number): string | undefined {
    return this.#plan.activities[symbol - FIRST_PLACE];
  }

  /** The number of cases that have an activity, or an end or a start. */
  casesWith(symbol: number): number {
    const chances = this.#chances;
    return symbol === Symbols.start
      ? chances.tally(FlowView.next, 0, symbol).of
      : chances.tally(FlowView.next, symbol).cases;
  }

  wordsFor(sighting: Sighting, rareName = "A rare step"): BreachWords {
    const { view, outcome, near, far } = sighting;
    if (view >= FLOW_VIEWS) return this.#columnWords(sighting, rareName);
    const name = (symbol: number): string => this.activityOf(symbol) ?? rareName;
    if (outcome === Symbols.unknown) return { what: `${rareName} occurs`, expected: "hardly any other case has it" };
    if (near === Symbols.unknown)
      return { what: `${name(outcome)} occurs`, expected: this.#asIn(this.casesWith(outcome), Symbols.start) };
    if (view === FlowView.between) return this.#stepWords(Symbols.unknown, near, outcome, far);
    if (view === FlowView.previous) return this.#stepWords(Symbols.unknown, outcome, near, far);
    if (view === FlowView.afterNext) {
      const what = outcome === Symbols.end ? "The case ends one step" : `${name(outcome)} comes two steps`;
      const cases = this.#chances.tally(view, outcome, near).cases;
      return { what: `${what} after ${this.activityOf(near) ?? "its start"}`, expected: this.#asIn(cases, near) };
    }
    if (view === FlowView.next) return this.#stepWords(far, near, outcome, Symbols.unknown);
    const [plain, here] = [
      this.#chances.tally(FlowView.next, outcome, near),
      this.#chances.tally(view, outcome, near, far),
    ];
    if (10 * plain.cases < plain.of) return this.#stepWords(Symbols.unknown, near, outcome, Symbols.unknown);
    const expected = `${few(here.cases)} of the ${counted(Math.max(1, here.of), "case")} that got there by the same steps did so`;
    return { what: `${this.#transition(near, outcome)}, given the steps so far`, expected };
  }

  /** The step from `from` to `to`, with the step before or after it where only that makes it rare. */
  #stepWords(before: number, from: number, to: number, after: number): BreachWords {
    const next = (outcome: number, ...contexts: number[]) => this.#chances.tally(FlowView.next, outcome, ...contexts);
    const isCommon = 20 * next(to, from).cases >= next(to, from).of;
    if (isCommon && after) return this.#stepWords(from, to, after, Symbols.unknown);
    const isLonger = isCommon && before !== Symbols.unknown;
    const { cases, of, usual, usualCases } = isLonger ? next(to, from, before) : next(to, from);
    const instead = usual === Symbols.end ? "the case ends" : `${this.activityOf(usual)} follows`;
    const mostly = usualCases && usual !== to ? `, while ${instead} ${shareText(usualCases, of)} of the time` : "";
    if (!isLonger) return { what: this.#transition(from, to), expected: this.#asIn(cases, from) + mostly };
    const lead = before === Symbols.start ? "as the first step" : `after ${this.activityOf(before)}`;
    return {
      what: `${this.#transition(from, to)}, which came ${lead}`,
      expected: `${few(cases)} of ${counted(Math.max(1, next(from, before).cases), "such case")} did so${mostly}`,
    };
  }

  #transition(from: number, to: number): string {
    if (from === Symbols.start) return `The case starts with ${this.activityOf(to)}`;
    if (to === Symbols.end) return `The case ends after ${this.activityOf(from)}`;
    return `${this.activityOf(to)} comes directly after ${this.activityOf(from)}`;
  }

  #asIn(cases: number, symbol: number): string {
    const name = this.activityOf(symbol);
    return `that is so in ${few(cases)} of ${counted(this.casesWith(symbol), "case")}${name ? ` with ${name}` : ""}`;
  }

  #columnWords({ view, outcome, near, far }: Sighting, rareName: string): BreachWords {
    const plan = this.#plan;
    const valueView = view - ((view - FLOW_VIEWS) & 1);
    const { name, values = [] } = plan.attributes[this.#columns[(view - FLOW_VIEWS) >> 1]];
    const [activity, isPerson] = [this.activityOf(near) ?? rareName, name === plan.resource];
    const valueOf = (symbol: number): string =>
      values[symbol - FIRST_PLACE] ?? `a rare or new ${isPerson ? "person" : "value"}`;
    const what = `${activity} ${isPerson ? "is done by" : `has the ${shownName(plan, name)}`} ${valueOf(outcome)}`;
    const plain = this.#chances.tally(valueView, outcome, near);
    const here = this.#chances.tally(view, outcome, near, far);
    if (view !== valueView && far >= FIRST_PLACE && 50 * plain.cases >= plain.of && here.of)
      return {
        what: `${what} after ${valueOf(far)} at the step before`,
        expected: `${few(here.cases)} of ${counted(here.of, "such hand-over")} went that way`,
      };
    const mostly =
      2 * plain.usualCases > plain.of && plain.usual !== outcome ? `, and most have ${valueOf(plain.usual)}` : "";
    return { what, expected: near ? this.#asIn(plain.cases, near) + mostly : "hardly any other case has that" };
  }
}

/** A model does not keep what only one case did. */
const few = (cases: number): string => (cases ? thousands(cases) : "at most 1");
