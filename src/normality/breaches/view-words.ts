import { counted, thousands } from "../../core/words.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { shownName } from "../../log/column-names.ts";
import type { Tally, ViewChances } from "../sequences/view-counts.ts";
import { FIRST_PLACE, FLOW_VIEWS, FlowView, Symbols, viewedColumns } from "../sequences/views.ts";
import type { BreachWords } from "./habit-words.ts";

/** A surprising outcome in a view, with its two nearest contexts. */
export interface Sighting {
  readonly view: number;
  readonly outcome: number;
  readonly near: number;
  readonly far: number;
}

export interface SightingWords extends BreachWords {
  /** The places, among the sighting's steps, of those that the words are about. */
  readonly places: readonly number[];
  /** What makes it rare lies beyond the two contexts that a sighting keeps, so the words have no count. */
  readonly isVague?: boolean;
  /** The number of cases that the words compare it with, if they name one. */
  readonly population?: number;
}

/** Words with a count, which is this share of the cases that it is compared with. */
type Counted = SightingWords & { readonly share: number };

/** A count explains a surprise if it is no more than this share. */
const RARE = 0.1;
const HARDLY_ANY = "hardly any case that the model learnt from has";
const { unknown, start, end } = Symbols;

/** The steps that a sighting spans, in their order. The last is the one at which it was made. */
export function stepsOf({ view, outcome, near, far }: Sighting): number[] {
  if (view >= FLOW_VIEWS) return [near];
  if (view === FlowView.next) return [far, near, outcome];
  if (view === FlowView.between) return [near, outcome, far];
  if (view === FlowView.afterNext) return [near, unknown, outcome];
  if (view === FlowView.done) return [near, outcome];
  return near === end ? [outcome, end] : far === end ? [outcome, near, end] : [outcome, near, far, unknown];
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
    return symbol === start ? chances.tally(FlowView.next, 0, symbol).of : chances.tally(FlowView.next, symbol).cases;
  }

  wordsFor(sighting: Sighting, rareName = "A rare step"): SightingWords {
    if (sighting.view >= FLOW_VIEWS) return this.#columnWords(sighting, rareName);
    const steps = stepsOf(sighting);
    if (sighting.outcome === unknown)
      return { what: `${rareName} occurs`, expected: `${HARDLY_ANY} it`, places: [steps.length - 1] };
    if (!steps.slice(0, -1).some(Boolean) && this.activityOf(sighting.outcome)) {
      const compared = this.#asIn(this.casesWith(sighting.outcome), start);
      return { what: `${this.activityOf(sighting.outcome)} occurs`, ...compared, places: [steps.length - 1] };
    }
    const [rarestPair] = steps.flatMap((_, to) => this.#pair(steps, to, to - 1)).sort((a, b) => a.share - b.share);
    // The simplest statement that is rare is the one to make.
    const telling = [
      ...(rarestPair ? [rarestPair] : []),
      ...this.#longerWords(sighting, steps),
      ...steps.flatMap((_, to) => this.#pair(steps, to, to)),
    ].find(({ share }) => share <= RARE);
    if (telling) return telling;
    const name = this.activityOf(sighting.outcome);
    const where = name ? `around ${name}` : `at the ${sighting.outcome === start ? "start" : "end"} of the case`;
    const what = `The steps ${where} come in a rare order`;
    return { what, expected: "few similar cases have it", places: [...steps.keys()], isVague: true };
  }

  /** The move to the step at `to`, among the cases that have the step at `among`. */
  #pair(steps: readonly number[], to: number, among: number): Counted[] {
    if (!steps[to] || !steps[to - 1] || steps[among] === end) return [];
    const tally = this.#chances.tally(FlowView.next, steps[to], steps[to - 1]);
    const compared = this.#asIn(tally.cases, steps[among], among < to ? this.#instead(tally, steps[to]) : "");
    const share = shareOf(tally.cases, this.casesWith(steps[among]));
    return [{ what: this.#move(steps[to - 1], steps[to]), ...compared, share, places: [to - 1, to] }];
  }

  #longerWords({ view, outcome, near, far }: Sighting, steps: readonly number[]): Counted[] {
    const chances = this.#chances;
    if (!near) return [];
    if (view === FlowView.done) {
      const tally = chances.tally(view, outcome, near, far);
      const expected = `that is so in ${few(tally.cases)} of the cases with the same steps so far`;
      const [what, share] = [this.#move(near, outcome), shareOf(tally.cases, tally.of)];
      return [{ what, expected: expected + this.#instead(tally, outcome), share, places: [0, 1] }];
    }
    if (view === FlowView.afterNext) {
      const { cases } = chances.tally(view, outcome, near);
      const subject = outcome === end ? "The case ends one step" : `${this.activityOf(outcome)} comes two steps`;
      const second = outcome === end ? "The case has only one step" : `${this.activityOf(outcome)} is the second step`;
      const what = near === start ? second : `${subject} after ${this.activityOf(near)}`;
      return [{ what, ...this.#asIn(cases, near), share: shareOf(cases, this.casesWith(near)), places: [0, 2] }];
    }
    const [before, from, to] = steps;
    if (!before || !from || !to) return [];
    const [tally, of] = [
      chances.tally(FlowView.next, to, from, before),
      chances.tally(FlowView.next, from, before).cases,
    ];
    const lead = before === start ? "was the first step" : `came after ${this.activityOf(before)}`;
    const what = `${this.#move(from, to)}, which ${lead}`;
    const expected = `that is so in ${few(tally.cases)} of ${counted(of, "such case")}${this.#instead(tally, to)}`;
    return [{ what, expected, population: of, share: shareOf(tally.cases, of), places: [0, 1, 2] }];
  }

  #move(from: number, to: number): string {
    if (from === start) return `The case starts with ${this.activityOf(to)}`;
    if (to === end) return `The case ends after ${this.activityOf(from)}`;
    return `${this.activityOf(to)} comes directly after ${this.activityOf(from)}`;
  }

  #instead({ usual, usualCases }: Tally, outcome: number): string {
    if (!usualCases || usual === outcome) return "";
    return `, while ${thousands(usualCases)} ${usual === end ? "end" : `have ${this.activityOf(usual)}`} there`;
  }

  #asIn(cases: number, symbol: number, remark = ""): Pick<SightingWords, "expected" | "population"> {
    const [name, population] = [this.activityOf(symbol), this.casesWith(symbol)];
    const among = `${counted(population, "case")}${name ? ` with ${name}` : ""}`;
    return { expected: `that is so in ${few(cases)} of ${among}${remark}`, population };
  }

  #columnWords({ view, outcome, near, far }: Sighting, rareName: string): SightingWords {
    const plan = this.#plan;
    const valueView = view - ((view - FLOW_VIEWS) & 1);
    const { name, values = [] } = plan.attributes[this.#columns[(view - FLOW_VIEWS) >> 1]];
    const [activity, isPerson] = [this.activityOf(near) ?? rareName, name === plan.resource];
    const nameOf = (symbol: number): string =>
      values[symbol - FIRST_PLACE] ?? `a rare or new ${isPerson ? "person" : "value"}`;
    const what = isPerson
      ? `${activity} is done by ${nameOf(outcome)}`
      : `${activity} has ${nameOf(outcome)} as its ${shownName(plan, name)}`;
    const places = [0];
    if (!near || !outcome) return { what, expected: `${HARDLY_ANY} that`, places };
    const plain = this.#chances.tally(valueView, outcome, near);
    if (shareOf(plain.cases, this.casesWith(near)) <= RARE / 5 || (view === valueView && !far))
      return this.#plainly(what, plain, near, nameOf);
    const here = this.#chances.tally(view, outcome, near, far);
    if (far >= FIRST_PLACE && shareOf(here.cases, here.of) <= RARE) {
      const context = view === valueView ? "along with its other values" : `after ${nameOf(far)} at an earlier step`;
      const instead = here.usualCases ? `, while ${thousands(here.usualCases)} have ${nameOf(here.usual)} there` : "";
      return { what: `${what}, ${context}`, ...this.#asIn(here.cases, near, instead), places };
    }
    const words = this.#plainly(what, plain, near, nameOf);
    return words.isVague ? { ...words, expected: "few cases have that at such a point" } : words;
  }

  #plainly(what: string, tally: Tally, activity: number, nameOf: (symbol: number) => string): SightingWords {
    const { cases, usual, usualCases } = tally;
    const of = this.casesWith(activity);
    const mostly = 2 * usualCases > of && usualCases > cases ? `, and most have ${nameOf(usual)}` : "";
    return { what, ...this.#asIn(cases, activity, mostly), places: [0], isVague: shareOf(cases, of) > RARE };
  }
}

/** A model does not keep what only one case did. */
const few = (cases: number): string => (cases ? thousands(cases) : "at most 1");
const shareOf = (cases: number, of: number): number => Math.max(1, cases) / of;
