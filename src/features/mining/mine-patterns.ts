import { dot, sum } from "../../core/arrays.ts";
import { eachExecution, leastSupport, type MiningSet } from "../support.ts";
import { ExtensionCounter, type IndexedActivities, indexed } from "./pattern-extensions.ts";

const SHORTLIST = 300;
const MOST_PATTERNS = 50;
/** The best patterns are mostly variations of a few, so one that correlates this much with a better one is passed over. */
const MOST_LIKENESS = 0.5;
const MOST_LENGTH = 5;
// Only this many patterns of each length are grown further, on at most this many events of each class. That bounds
// the time and the memory, however long the traces are.
const BEAM = 60;
const MOST_EVENTS = 100_000;
/** A pattern is frequent when this share of the cases of either class has it. */
const FREQUENT = 0.1;

/** All mined cases. */
interface Traces extends IndexedActivities {
  readonly starts: readonly number[];
  readonly classes: readonly number[];
  readonly classSizes: readonly [normal: number, deviant: number];
}

interface Candidate {
  readonly pattern: readonly number[];
  readonly fisher: number;
  /** The same for patterns that occur equally often in every case. */
  readonly signature: string;
}

/** Finds frequent closed iterative patterns, and returns those with the highest Fisher scores. */
export function minePatterns(set: MiningSet, placeOf: Int32Array, alphabet: number): (readonly number[])[] {
  const traces = tracesOf(set, placeOf, alphabet);
  if (traces.classSizes.includes(0)) return [];
  const grow = (pattern: readonly number[]): Candidate[] => extensions(traces, pattern, leastSupport(set));
  const best = (candidates: Candidate[], most: number): Candidate[] =>
    candidates.sort((a, b) => b.fisher - a.fisher).slice(0, most);
  // A longer pattern with the same counts absorbs a shorter one, which is therefore not closed.
  const closed = new Map<string, Candidate>();
  let level = grow([]);
  for (let length = 2; length <= MOST_LENGTH; length++) {
    level = best(level, BEAM).flatMap(({ pattern }) => grow(pattern));
    for (const candidate of level) closed.set(candidate.signature, candidate);
  }
  const chosen: { pattern: readonly number[]; profile: Float64Array }[] = [];
  for (const { pattern } of best([...closed.values()], SHORTLIST)) {
    const profile = profileOf(traces, pattern);
    if (chosen.every((other) => dot(other.profile, profile) < MOST_LIKENESS)) chosen.push({ pattern, profile });
    if (chosen.length === MOST_PATTERNS) break;
  }
  return chosen.map(({ pattern }) => pattern);
}

/** A pattern's count in each trace, centred and scaled so that the product of two is their correlation. */
function profileOf(traces: Traces, pattern: readonly number[]): Float64Array {
  const { starts, classes } = traces;
  const counter = new ExtensionCounter(traces, pattern.slice(0, -1));
  const counts = new Float64Array(classes.length).map((_, trace) => {
    counter.countIn(starts[trace], starts[trace + 1]);
    return counter.counts[pattern[pattern.length - 1]];
  });
  const mean = sum(counts) / counts.length;
  const size = Math.sqrt(sum(counts.map((count) => (count - mean) ** 2))) || 1;
  return counts.map((count) => (count - mean) / size);
}

function tracesOf(set: MiningSet, placeOf: Int32Array, alphabet: number): Traces {
  const activities: number[] = [];
  const starts: number[] = [];
  const classes: number[] = [];
  const [classSizes, classEvents]: [number, number][] = [
    [0, 0],
    [0, 0],
  ];
  for (const deviant of [0, 1]) {
    // Taking every so-many-th case spreads a sample over the whole log.
    const members = Array.from(set.cases.keys()).filter((at) => set.isDeviant[at] === deviant);
    const step = Math.ceil(members.reduce((total, at) => total + set.lengths[at], 1) / MOST_EVENTS);
    for (const at of members.filter((_, rank) => rank % step === 0)) {
      const length = Math.min(set.lengths[at], MOST_EVENTS - classEvents[deviant]);
      if (length === 0 && set.lengths[at]) continue;
      starts.push(activities.length);
      classes.push(deviant);
      classSizes[deviant]++;
      classEvents[deviant] += length;
      eachExecution(
        { log: set.log, cases: set.cases.subarray(at, at + 1), lengths: Int32Array.of(length) },
        (_, event) => {
          const place = placeOf[set.log.activity.codes[event]];
          activities.push(place < 0 ? alphabet : place);
        },
      );
    }
  }
  return { ...indexed(activities, alphabet), starts: [...starts, activities.length], classes, classSizes };
}

/** The frequent patterns that are `pattern` and one more activity. */
function extensions(traces: Traces, pattern: readonly number[], least: number): Candidate[] {
  const { starts, classes, classSizes, alphabet } = traces;
  const counter = new ExtensionCounter(traces, pattern);
  const totals = [0, 1].map(() => ({
    cases: new Int32Array(alphabet + 1),
    total: new Float64Array(alphabet + 1),
    squares: new Float64Array(alphabet + 1),
  }));
  const hashes = new Int32Array(alphabet + 1);
  for (let trace = 0; trace < classes.length; trace++) {
    const { cases, total, squares } = totals[classes[trace]];
    for (const activity of counter.countIn(starts[trace], starts[trace + 1])) {
      const count = counter.counts[activity];
      cases[activity]++;
      total[activity] += count;
      squares[activity] += count * count;
      hashes[activity] = Math.imul(Math.imul(hashes[activity] ^ trace, 0x9e3779b1) ^ count, 0x85ebca6b) >> 1;
    }
  }
  const found: Candidate[] = [];
  const enough = classSizes.map((size) => Math.max(least, FREQUENT * size));
  for (let activity = 0; activity < alphabet; activity++) {
    if (totals[0].cases[activity] < enough[0] && totals[1].cases[activity] < enough[1]) continue;
    const [normal, deviant] = totals.map(({ total }, label) => total[activity] / classSizes[label]);
    const between = ((classSizes[0] * classSizes[1]) / classes.length) * (deviant - normal) ** 2;
    const within =
      totals[0].squares[activity] -
      classSizes[0] * normal ** 2 +
      totals[1].squares[activity] -
      classSizes[1] * deviant ** 2;
    found.push({
      pattern: [...pattern, activity],
      fisher: between / (within + 1e-9),
      signature: `${normal} ${deviant} ${hashes[activity]}`,
    });
  }
  return found;
}
