import type { FeaturePlan } from "../../features/plan.ts";
import type { History, Step } from "../habits/history.ts";

/**
 * A view asks one question at each step, such as which activity comes next. It has an outcome and up to three
 * contexts, from the nearest to the farthest. All are symbols: a place in the plan plus `FIRST_PLACE`, or one of these.
 */
export const Symbols = { unknown: 0, start: 1, end: 2 } as const;
export const FIRST_PLACE = 3;

/** A context that is unknown ends the list. */
export type ViewListener = (view: number, outcome: number, first: number, second: number, third: number) => void;

/** The views of the flow. After them come two for each viewed column: its value, and its hand-over. */
export const FlowView = { next: 0, previous: 1, between: 2, done: 3, afterNext: 4 } as const;
export const FLOW_VIEWS = Object.keys(FlowView).length;

const MOST_COLUMNS = 8;
const { unknown, start, end } = Symbols;

export const symbolOf = (place: number): number => (place >= 0 ? (place | 0) + FIRST_PLACE : unknown);

/** Only the commonest symbols lengthen a context. Among thousands, nearly every longer context would occur just once. */
const MOST_COMMON = 256;
const ifCommon = (symbol: number): number => (symbol < MOST_COMMON + FIRST_PLACE ? symbol : unknown);

/** Sums of these tell sets of symbols apart. */
function scrambled(symbol: number): number {
  const mixed = Math.imul(symbol, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 3;
}

/** The categories that change from event to event, with the resource first. */
export function viewedColumns({ attributes, resource }: FeaturePlan): number[] {
  return [...attributes.keys()]
    .filter((place) => attributes[place].values && attributes[place].level === "event")
    .sort((a, b) => Number(attributes[b].name === resource) - Number(attributes[a].name === resource))
    .slice(0, MOST_COLUMNS);
}

/** Asks the questions of all views as a case goes on. */
export class Views {
  readonly columns: readonly number[];
  readonly count: number;
  readonly slots: number;
  /** Otherwise only the views of the columns are asked. */
  asksFlow = true;
  readonly #first: number;
  readonly #hasTurnover: readonly boolean[];

  /** It keeps the last three activities, the set of all so far, and each column's last value in slots from `firstSlot`. */
  constructor(plan: FeaturePlan, firstSlot: number, turnover: readonly number[] = []) {
    this.columns = viewedColumns(plan);
    this.#hasTurnover = this.columns.map((column) => turnover.includes(column));
    this.count = FLOW_VIEWS + 2 * this.columns.length;
    this.slots = 4 + this.columns.length;
    this.#first = firstSlot;
  }

  atStep(history: History, { activity, values }: Step, hear: ViewListener): void {
    const { state } = history;
    const symbol = symbolOf(activity);
    this.#flow(history, symbol, hear);
    if (this.asksFlow && ifCommon(symbol) && !history.times(activity))
      state.keep(this.#first + 3, (state.slot(this.#first + 3) + scrambled(symbol)) & 0x1fffffff);
    let neighbour = unknown as number;
    for (let at = 0; at < this.columns.length; at++) {
      const given = values[this.columns[at]];
      const slot = this.#first + 4 + at;
      if (Number.isNaN(given)) continue;
      const value = symbolOf(given);
      if (value !== unknown || !this.#hasTurnover[at]) {
        const before = history.steps > 0 ? state.slot(slot) | 0 : start;
        hear(FLOW_VIEWS + 2 * at, value, symbol, ifCommon(neighbour), unknown);
        hear(FLOW_VIEWS + 2 * at + 1, value, symbol, ifCommon(before), ifCommon(state.slot(this.#first + 1) | 0));
      }
      state.keep(slot, value);
      neighbour = value;
    }
  }

  atEnd(history: History, hear: ViewListener): void {
    if (!this.asksFlow) return;
    const { state } = history;
    this.#flow(history, end, hear);
    // Nothing follows by which to judge the last two steps.
    const last = state.slot(this.#first + 1) | 0;
    const second = state.slot(this.#first + 2) | 0;
    if (second) hear(FlowView.previous, second, last, end, unknown);
    if (last) hear(FlowView.previous, last, end, unknown, unknown);
  }

  #flow(history: History, symbol: number, hear: ViewListener): void {
    const { state, steps, isMidway } = history;
    const first = this.#first;
    if (!steps && !isMidway) state.keep(first, start);
    const last = state.slot(first) | 0;
    const second = state.slot(first + 1) | 0;
    const third = state.slot(first + 2) | 0;
    state.keep(first + 2, second);
    state.keep(first + 1, last);
    state.keep(first, symbol);
    if (!this.asksFlow) return;
    hear(FlowView.next, symbol, last, ifCommon(second), ifCommon(third));
    if (!isMidway) hear(FlowView.done, symbol, last, (state.slot(first + 3) | 0) + FIRST_PLACE, unknown);
    if (second) hear(FlowView.afterNext, symbol, second, ifCommon(third), unknown);
    if (third) hear(FlowView.previous, third, second, ifCommon(last), ifCommon(symbol));
    if (second && last) hear(FlowView.between, last, second, ifCommon(symbol), ifCommon(third));
  }
}
