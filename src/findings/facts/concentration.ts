import { gathered, spread } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { percent, thousands } from "../../core/words.ts";
import { shownName } from "../../log/column-names.ts";
import { type Attribute, type EventLog, lastCode } from "../../log/log.ts";
import type { Concentration } from "../finding.ts";
import type { Reach } from "./reach.ts";
import type { Periods } from "./trend.ts";

/** One value must have so many of the cases, this share of them, and so many times its usual share. */
const LEAST = { cases: 3, share: 0.3, times: 2 };
/** The chance that a finding shows any concentration by luck. */
const LUCK = 0.01;
const MOST = { compared: 5000, columns: 20, told: 3 };

/** Cases, each with the event at which it is looked at. */
interface Members {
  readonly cases: ArrayLike<number>;
  readonly events: ArrayLike<number>;
}

interface Dimension extends Pick<Concentration, "of" | "column"> {
  /** A number above 0, or else the case has no value. */
  codeOf(caseIndex: number, event: number): number;
  textOf(code: number): string;
  readonly wording: (value: string) => string;
}

function dimensionsOf(log: EventLog, periods: Periods): Dimension[] {
  const ofColumn = (attribute: Attribute): Dimension => {
    const isPerson = attribute.name === log.layout.resourceColumn;
    return {
      of: isPerson ? "person" : "attribute",
      column: attribute.name,
      codeOf: (caseIndex, event) =>
        attribute.level === "case" ? lastCode(log, attribute, caseIndex) : attribute.codes[event],
      textOf: (code) => attribute.texts[code],
      wording: (value) =>
        isPerson ? `are done by ${value}` : `have ${value} as their ${shownName(log, attribute.name)}`,
    };
  };
  const columns = log.attributes.filter(
    ({ name, type, level }) => name === log.layout.resourceColumn || (type === "category" && level === "case"),
  );
  return [
    ...columns.slice(0, MOST.columns).map(ofColumn),
    {
      of: "period",
      codeOf: (_, event) => periods.of(event) + 1,
      textOf: (code) => periods.name(code - 1),
      wording: (value) => `fall ${periods.unit === "day" ? "on" : "in"} ${value}`,
    },
  ];
}

/** An even sample of the cases that reach a step, and its counts by column. Many findings share one. */
interface Comparison {
  readonly sample: Members;
  readonly counts: Map<string | undefined, Map<number, number>>;
}

const comparisons = new WeakMap<Reach, Comparison>();

function comparisonFor({ cases, events }: Reach): Comparison {
  const places = spread(cases.length, MOST.compared);
  return { sample: { cases: gathered(cases, places), events: gathered(events, places) }, counts: new Map() };
}

function countsAmong({ cases, events }: Members, codeOf: Dimension["codeOf"]): Map<number, number> {
  const counts = new Map<number, number>();
  for (let at = 0; at < cases.length; at++) {
    const code = codeOf(cases[at], events[at]);
    if (code > 0) counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  return counts;
}

/** The values that have far more of the `members` than of the cases that reach the same step, the clearest first. */
export function concentrationsOf(
  log: EventLog,
  periods: Periods,
  members: Members,
  reach: Reach,
  skipped?: string,
): Concentration[] {
  const dimensions = dimensionsOf(log, periods).filter(({ column }) => column === undefined || column !== skipped);
  const { sample, counts } = once(comparisons, reach, () => comparisonFor(reach));
  const size = members.cases.length;
  const found = dimensions.flatMap(({ of, column, codeOf, textOf, wording }) => {
    const large = [...countsAmong(members, codeOf)].filter(
      ([, cases]) => cases >= Math.max(LEAST.cases, LEAST.share * size),
    );
    return large.flatMap(([code, cases]) => {
      const alike = once(counts, column, () => countsAmong(sample, codeOf)).get(code) ?? 0;
      const usualShare = Math.max(alike, 1) / sample.cases.length;
      // Any value could have been the one, and there is room for about 1 / usualShare of this size.
      const evidence = size * divergence(cases / size, usualShare) + Math.log((LUCK * usualShare) / dimensions.length);
      if (!(evidence > 0 && cases / size >= LEAST.times * usualShare)) return [];
      const value = textOf(code);
      const text = `${thousands(cases)} of ${thousands(size)} ${wording(value)}, against ${percent(usualShare)} of comparable cases`;
      return [{ evidence, concentration: { of, column, value, cases, usualShare, text } }];
    });
  });
  return found
    .sort((a, b) => b.evidence - a.evidence)
    .slice(0, MOST.told)
    .map(({ concentration }) => concentration);
}

/** By Chernoff's bound, n draws reach a `share` above the `usual` one with a chance under exp(-n times this). */
function divergence(share: number, usual: number): number {
  return share * Math.log(share / usual) + (share < 1 ? (1 - share) * Math.log((1 - share) / (1 - usual)) : 0);
}
