import { DAY } from "../log/time-units.ts";
import { Brings, type Entry } from "./entries.ts";
import type { Flag } from "./flags.ts";
import { type Kept, type Records, recordAt } from "./records.ts";
import type { ContextSettings } from "./settings.ts";

interface Latest extends Kept {
  readonly case: string;
  readonly time: number;
}

/** The cases of one party and amount: how many, the last gap between them, and whether the gap before was like it. */
interface Series extends Latest {
  readonly count: number;
  readonly gap: number;
  readonly isRegular: boolean;
}

const RHYTHM = { leastGap: 5 * DAY, tolerance: 0.25 };
/** An amount that a party has had so often is a list price. */
const LIST_PRICE_FROM = 3;

/** Cents as a whole number are far quicker to write out than a fraction. */
export const centsOf = (amount: number): number => Math.round(100 * amount);

/** The same party and amount within the window, unless the amount recurs as rent does, or is a list price. */
export function sameAmount(records: Records, entry: Entry, { window }: ContextSettings): Flag | undefined {
  if (entry.brings & Brings.loneAmount) return undefined;
  const { time } = entry;
  const key = `${centsOf(entry.amount)} ${entry.party}`;
  const last = recordAt<Series>(records, "amount", key, time);
  const gap = last ? Math.abs(time - last.time) : 0;
  const flag: Flag | undefined = last && { kind: "sameAmount", cases: [last.case], since: gap };
  // One that comes between two regular ones is a repeat, and leaves the rhythm as it is.
  if (last?.isRegular && gap < last.gap / 2) return flag;
  const isRegular = !!last && last.gap >= RHYTHM.leastGap && Math.abs(gap - last.gap) <= RHYTHM.tolerance * last.gap;
  const count = (last?.count ?? 0) + 1;
  const series: Series = { until: time + window * DAY, case: entry.case, time, count, gap, isRegular };
  records.set("amount", key, series);
  return isRegular || count > LIST_PRICE_FROM || gap > window * DAY ? undefined : flag;
}

const REFERENCE_KEPT = 400 * DAY;

/** What stays of a reference when it is typed again: "INV-00123", "inv 123" and "123A" are the same. */
export function referenceCore(reference: string): string {
  const plain = reference
    .toLowerCase()
    .replace(/(?<=\d)o|o(?=\d)/g, "0")
    .replace(/(?<!\d)0+(?=\d)/g, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
  // Letters between digits tell references apart, as in a hash.
  return /^\p{L}*(\d{3,})\p{L}{0,4}$/u.exec(plain)?.[1] ?? plain;
}

export function sameReference(records: Records, { case: id, time, party, reference }: Entry): Flag | undefined {
  const core = referenceCore(reference);
  // A text such as "n/a" stands for no reference.
  if (!/[1-9]/.test(core)) return undefined;
  const key = `${core} ${party}`;
  const last = recordAt<Latest & { reference: string }>(records, "reference", key, time);
  const latest = { until: time + REFERENCE_KEPT, case: id, time, reference };
  records.set("reference", key, latest);
  if (!last) return undefined;
  const names = last.reference === reference ? [] : [last.reference];
  return { kind: "sameReference", cases: [last.case], since: Math.abs(time - last.time), names };
}

/** A party's cases just under one limit: how many since `first`, and the latest of them. */
interface Band extends Kept {
  readonly first: number;
  readonly count: number;
  readonly recent: readonly Pick<Entry, "case" | "time" | "amount" | "person">[];
}

/** "Just under" starts at this share of a limit. Cases of one person are so much less likely to meet by chance. */
const SPLIT = { from: 0.75, within: 7 * DAY, parts: 8, chance: 0.01, samePerson: 0.05 };
const BAND_KEPT = 400 * DAY;

/** Cases just under a limit that follow each other more closely than the party's pace explains. */
export function split(records: Records, entry: Entry, { limits }: ContextSettings): Flag | undefined {
  const { time, amount, person } = entry;
  const limit = limits.find((candidate) => amount <= candidate);
  if (!limit || amount < SPLIT.from * limit) return undefined;
  const key = `${limit} ${entry.party}`;
  const { first = time, count = 0, recent = [] } = recordAt<Band>(records, "band", key, time) ?? {};
  const near = recent.filter((other) => Math.abs(time - other.time) <= SPLIT.within);
  const latest = [{ case: entry.case, time, amount, person }, ...near].slice(0, SPLIT.parts);
  const band: Band = { until: time + BAND_KEPT, first, count: count + 1, recent: latest };
  records.set("band", key, band);

  // A party without a past counts as having had one such case in 400 days.
  const pace = (count - near.length + 0.25) / (Math.abs(time - first) + 100 * DAY);
  const ofPerson = near.filter((other) => person && other.person === person);
  const parts = unlikelyRun(ofPerson, time, pace * SPLIT.samePerson) ?? unlikelyRun(near, time, pace);
  if (!parts) return undefined;
  const total = parts.reduce((sum, part) => sum + part.amount, amount);
  const since = Math.abs(time - parts[0].time);
  return { kind: "split", cases: parts.map((part) => part.case), since, total, limit };
}

/** The longest run of the latest cases, earliest first, that a Poisson process of that pace would seldom give. */
function unlikelyRun(latest: Band["recent"], time: number, pace: number): Band["recent"] | undefined {
  let length = 0;
  for (let [count, orders] = [1, 1]; count <= latest.length; orders *= ++count) {
    const expected = pace * Math.max(DAY, Math.abs(time - latest[count - 1].time));
    if (expected ** count / orders <= SPLIT.chance ** Math.sqrt(count)) length = count;
  }
  return length ? latest.slice(0, length).reverse() : undefined;
}
