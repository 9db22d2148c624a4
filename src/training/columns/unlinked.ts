import { gathered, range, spread, sum } from "../../core/arrays.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import { counted, listed } from "../../core/words.ts";
import { Status } from "../../labels/labels.ts";
import { type Attribute, givenCount } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import type { TrainingSet } from "../cases/training-set.ts";

/** A log is wide if over so many columns have a value at most events, and these hold so many values in all. */
const WIDE = { columns: 48, values: 1e6 };
/** So many of its first columns stay whatever the labels say, since a column may matter only together with others. */
const ALWAYS_KEPT = 16;
/** Of the columns that count as linked, about this share are so by chance (Benjamini and Hochberg 1995). */
const FALSE_LINKS = 0.2;
const MOST_CASES = { deviant: 3000, other: 3000 };
const MOST_SORTED = 400;
/** A number is tested at its highest and its lowest cases, in these shares of all. */
const TAILS = [0.005, 0.03, 0.15, 0.5];

/** Some cases, the known deviants first, and where their usable events lie. */
interface Compared {
  readonly deviants: number;
  readonly from: Int32Array;
  readonly to: Int32Array;
}

/**
 * The columns of a very wide log that show no link to the labels. Each would move several features at every event, and
 * among hundreds of them a learner finds mostly noise. `isKept` names those that are not to be left out.
 */
export function unlinkedColumns(set: TrainingSet, isKept: (column: string) => boolean): string[] {
  const { log, lengths } = set;
  const ofEvents = log.attributes.filter(
    ({ name, type, level }) => level === "event" && (type === "number" || type === "category") && !isKept(name),
  );
  if (ofEvents.length <= WIDE.columns) return [];
  const full = ofEvents.filter((attribute) => 2 * givenCount(attribute) > log.time.length);
  if (full.length <= WIDE.columns || full.length * sum(lengths) < WIDE.values) return [];
  const compared = comparedIn(set);
  const tested = full
    .map((attribute) => ({
      attribute,
      chance: (attribute.type === "number" ? ofNumber : ofCategory)(attribute, compared),
    }))
    .sort((a, b) => a.chance - b.chance);
  const linked = 1 + tested.findLastIndex(({ chance }, rank) => chance <= (FALSE_LINKS * (rank + 1)) / tested.length);
  const stay = new Set([...full.slice(0, ALWAYS_KEPT), ...tested.slice(0, linked).map(({ attribute }) => attribute)]);
  return full.flatMap((attribute) =>
    stay.has(attribute) || attribute.name === log.layout.resourceColumn ? [] : attribute.name,
  );
}

export function unlinkedInWords(columns: readonly string[]): Message[] {
  if (!columns.length) return [];
  const fact = `Left out ${counted(columns.length, "column")} of this wide log that show no link to the labels: ${listed(columns)}.`;
  return [message("unlinked-columns", said`${fact} To use one, name it with ${option("keep")}.`, { columns })];
}

function comparedIn({ log, cases, status, lengths }: TrainingSet): Compared {
  const [deviants, others] = [true, false].map((side) => {
    const places = range(cases.length).filter((at) => (status[at] === Status.deviant) === side);
    return gathered(places, spread(places.length, MOST_CASES[side ? "deviant" : "other"]));
  });
  const places = Int32Array.from([...deviants, ...others]);
  const from = places.map((at) => log.caseStart[cases[at]]);
  return { deviants: deviants.length, from, to: places.map((at, place) => from[place] + lengths[at]) };
}

/** The chance of a link as strong as the strongest: with having a value at some event, or with ending on it. */
function ofCategory({ codes, texts }: Attribute, compared: Compared): number {
  const { deviants, from, to } = compared;
  const [cases, hits] = [new Int32Array(2 * texts.length), new Int32Array(2 * texts.length)];
  const latestCase = new Int32Array(texts.length).fill(-1);
  const count = (mark: number, at: number): void => {
    cases[mark]++;
    if (at < deviants) hits[mark]++;
  };
  for (let at = 0; at < from.length; at++) {
    for (let event = from[at]; event < to[at]; event++) {
      if (latestCase[codes[event]] !== at) count(codes[event], at);
      latestCase[codes[event]] = at;
    }
    if (to[at] > from[at]) count(texts.length + codes[to[at] - 1], at);
  }
  const marks = range(cases.length).filter((mark) => cases[mark] > 1);
  return leastOf(Array.from(marks, (mark) => chanceOf(cases[mark], hits[mark], compared)));
}

/** The same for being high or low in a case's mean, highest, lowest or latest value. */
function ofNumber(attribute: Attribute, compared: Compared): number {
  const { deviants, from, to } = compared;
  const [{ codes }, numbers] = [attribute, numbersOf(attribute)];
  const summaries = [0, -Infinity, Infinity, 0].map((start) => new Float64Array(from.length).fill(start));
  const [mean, highest, lowest, latest] = summaries;
  for (let at = 0; at < from.length; at++) {
    for (let event = from[at], seen = 0; event < to[at]; event++) {
      const value = numbers[codes[event]];
      if (Number.isNaN(value)) continue;
      mean[at] += (value - mean[at]) / ++seen;
      if (value > highest[at]) highest[at] = value;
      if (value < lowest[at]) lowest[at] = value;
      latest[at] = value;
    }
  }
  const cuts = [
    ...TAILS,
    ...TAILS.slice(0, -1)
      .map((share) => 1 - share)
      .reverse(),
  ];
  return leastOf(
    summaries.flatMap((values) => {
      // A few hundred cases place the cuts well enough.
      const sorted = gathered(values, spread(values.length, MOST_SORTED)).sort();
      return cuts.map((share) => {
        const cut = sorted[Math.floor(share * sorted.length)];
        const hits = countAbove(values.subarray(0, deviants), cut);
        return chanceOf(hits + countAbove(values.subarray(deviants), cut), hits, compared);
      });
    }),
  );
}

function countAbove(values: Float64Array, cut: number): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) count += Number(values[at] > cut);
  return count;
}

function leastOf(chances: readonly number[]): number {
  return chances.length * chances.reduce((least, chance) => Math.min(least, chance), 1) || Number(!chances.length);
}

/** About how likely `marked` cases are to hold a number of deviants as far from the usual as `hits`, by the G-test. */
function chanceOf(marked: number, hits: number, { deviants, from: { length: all } }: Compared): number {
  const term = (seen: number, row: number, column: number): number =>
    seen ? seen * Math.log((seen * all) / (row * column)) : 0;
  const [unmarked, others] = [all - marked, all - deviants];
  const information =
    term(hits, marked, deviants) +
    term(marked - hits, marked, others) +
    term(deviants - hits, unmarked, deviants) +
    term(others - marked + hits, unmarked, others);
  return Math.exp(-information) / Math.sqrt(1 + Math.PI * Math.max(0, information));
}
