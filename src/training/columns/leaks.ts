import { range } from "../../core/arrays.ts";
import { logChanceOfOverlap } from "../../features/hindsight/markers.ts";
import { blankTest } from "../../features/hindsight/shown-values.ts";
import { isLabelName, parseLabel, Status } from "../../labels/labels.ts";
import { type Attribute, type EventLog, lastCode } from "../../log/log.ts";

const LABELS = ["unlabelled", "normal", "deviant"] as const;

/** How many cases of each label have one value of a column. */
interface Counts {
  deviant: number;
  normal: number;
  unlabelled: number;
}

/** A column that matches the labels by chance less often than this is taken to restate them. */
const COINCIDENCE = { amongLabelled: Math.log(1e-6), inLog: Math.log(1e-4) };
const MOST_VALUES = 12;
/** A column with more values names vendors or people, and one of those may well be behind all the known deviants. */
const MOST_STATES = 25;
/** The share of the rarer label that may disagree with the column, if that is more than a case or two. */
const MOST_DISAGREEING = 0.05;
/** A column that marks the known deviants may miss, and may mark besides, so many for each one that it marks. */
const BESIDE_KNOWN = { missed: 0.15, unlabelled: 0.4 };

/** Of a column with more values, such as a file number or a sum recovered, only its being filled is looked at. */
const MOST_COUNTED = 1000;
const FIRST_BATCH = 1000;

/** The columns that carry the answer, which a model must not learn from. */
export function restatingColumns(log: EventLog, columns: readonly Attribute[], status: Int8Array): Attribute[] {
  if (status.every((label) => label === Status.unlabelled)) return [];
  const everyCase = range(status.length);
  const labelled = everyCase.filter((caseIndex) => status[caseIndex] !== Status.unlabelled);
  const pool = everyCase.filter((caseIndex) => status[caseIndex] === Status.unlabelled);
  return columns.filter((attribute) => {
    const isBlank = blankTest(attribute);
    const values = attribute.texts.length > MOST_COUNTED ? 0 : attribute.texts.length;
    // The three counts of the filled cases, of the blank ones, and then of each value.
    const counts = new Int32Array(3 * (2 + values));
    const count = (cases: Int32Array): void => {
      for (let at = 0; at < cases.length; at++) {
        const code = lastCode(log, attribute, cases[at]);
        const label = status[cases[at]] - Status.unlabelled;
        counts[(isBlank(code) ? 3 : 0) + label]++;
        if (values) counts[3 * (2 + code) + label]++;
      }
    };
    const countsFrom = (first: number, length: number): Counts[] =>
      Array.from({ length }, (_, place) => {
        const at = 3 * (first + place);
        return { unlabelled: counts[at], normal: counts[at + 1], deviant: counts[at + 2] };
      });
    const groupings = (most: number): Counts[][] =>
      [countsFrom(2, values).filter(sizeOf), countsFrom(0, 2)].filter(({ length }) => length && length <= most);
    count(labelled);
    if (spellsLabels(attribute, countsFrom(2, values)) || groupings(MOST_VALUES).some(splitsLabelled)) return true;
    if (pool.length <= labelled.length) return false;
    // More unlabelled cases can only unmark a value, so the first few rule out most columns.
    for (let from = 0, to = FIRST_BATCH; from < pool.length; from = to, to *= 2) {
      count(pool.subarray(from, to));
      if (!groupings(MOST_STATES).some(markedAmong)) return false;
    }
    return groupings(MOST_STATES).some(marksKnown);
  });
}

function noCases(): Counts {
  return { deviant: 0, normal: 0, unlabelled: 0 };
}

function sizeOf({ deviant, normal, unlabelled }: Counts): number {
  return deviant + normal + unlabelled;
}

function totalOf(values: readonly Counts[]): Counts {
  const total = noCases();
  for (const counts of values) for (const label of LABELS) total[label] += counts[label];
  return total;
}

/** A column named and worded like labels that agrees with them, even though it knows deviants that they do not. */
function spellsLabels({ name, texts }: Attribute, byCode: readonly Counts[]): boolean {
  if (texts.length > MOST_VALUES) return false;
  const labels = texts.map((text) => parseLabel(text));
  if (!labels.every(Boolean) || !(isLabelName(name) || texts.some((text) => /^(deviant|fraud)/i.test(text))))
    return false;
  const all = totalOf(byCode);
  const marked = totalOf(byCode.filter((_, code) => labels[code] === "deviant"));
  const disagreeing = all.deviant - marked.deviant + marked.normal;
  return all.deviant > 0 && disagreeing <= Math.ceil(BESIDE_KNOWN.missed * (all.deviant - 2));
}

/** Whether each value goes with one label, in all labelled cases or all but a few. */
function splitsLabelled(values: readonly Counts[]): boolean {
  const all = totalOf(values);
  const marked = totalOf(values.filter(({ deviant, normal }) => deviant > normal));
  const disagreeing = all.deviant - marked.deviant + marked.normal;
  const rarer = Math.min(all.deviant, all.normal);
  if (disagreeing > Math.max(Math.min(2, rarer / 4), MOST_DISAGREEING * rarer)) return false;
  const chance = logChanceOfOverlap(
    all.deviant + all.normal,
    all.deviant,
    marked.deviant + marked.normal,
    marked.deviant,
  );
  return values.length * Math.LN2 + chance < COINCIDENCE.amongLabelled;
}

/** The cases of the values that mostly labelled cases have, provided that nearly all known deviants are among them. */
function markedAmong(values: readonly Counts[]): Counts | undefined {
  const marked = totalOf(values.filter(({ deviant, normal, unlabelled }) => deviant && deviant + normal >= unlabelled));
  const missed = totalOf(values).deviant - marked.deviant;
  const allowed = Math.max(Math.min(1, marked.deviant / 3), BESIDE_KNOWN.missed * marked.deviant);
  return marked.deviant && missed <= allowed ? marked : undefined;
}

/** Whether some values mark the known deviants, perhaps with the cases that were cleared, and hardly any other case. */
function marksKnown(values: readonly Counts[]): boolean {
  const [all, marked] = [totalOf(values), markedAmong(values)];
  if (!marked || marked.unlabelled > Math.max(2, BESIDE_KNOWN.unlabelled * marked.deviant)) return false;
  const chance = logChanceOfOverlap(sizeOf(all), all.deviant, sizeOf(marked), marked.deviant);
  return Math.min(values.length, all.deviant) * Math.LN2 + chance < COINCIDENCE.inLog;
}
