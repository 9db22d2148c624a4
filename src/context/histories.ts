import { DAY } from "../log/time-units.ts";
import type { Entry } from "./entries.ts";
import type { Flag } from "./flags.ts";
import { type Kept, type Records, recordAt } from "./records.ts";

/** A party, an account or a person that has not been heard of for so long is forgotten. */
const KEPT = 1100 * DAY;
/** At the start of a log every party is new, so that is told only from this age on. */
const WARM_UP = 180 * DAY;
const DORMANT = { after: 180 * DAY, cases: 3, usualGaps: 10 };
/** A recent total fades over `span`. It jumps at `factor` times the usual one, which is at least `leastCases` mean amounts. */
const JUMP = { span: 30 * DAY, age: 120 * DAY, cases: 10, factor: 5, leastCases: 3 };
const CLOSED_AFTER = 15;

interface Party extends Kept {
  readonly first: number;
  time: number;
  case: string;
  count: number;
  /** Of its amounts: all, and the recent ones as of `recentAt`. */
  total: number;
  recent: number;
  recentAt: number;
}

/** A party's first case, or its first after a pause far longer than its usual ones. */
export function newOrDormant(records: Records, { case: id, time, party: key }: Entry): Flag | undefined {
  const party = recordAt<Party>(records, "party", key, time);
  if (!party) {
    const fresh: Party = {
      until: time + KEPT,
      first: time,
      time,
      case: id,
      count: 1,
      total: 0,
      recent: 0,
      recentAt: time,
    };
    records.set("party", key, fresh);
    const stream = recordAt<Kept & { first: number }>(records, "stream", "", time) ?? {
      until: Number.MAX_VALUE,
      first: time,
    };
    records.set("stream", "", stream);
    return time - stream.first > WARM_UP ? { kind: "newParty", cases: [] } : undefined;
  }
  const since = time - party.time;
  const isBack =
    since > DORMANT.after &&
    party.count >= DORMANT.cases &&
    since > (DORMANT.usualGaps * (party.time - party.first)) / (party.count - 1);
  const flag: Flag | undefined = isBack ? { kind: "dormantParty", cases: [party.case], since } : undefined;
  party.time = Math.max(party.time, time);
  party.until = party.time + KEPT;
  party.case = id;
  party.count++;
  records.set("party", key, party);
  return flag;
}

export function partyJump(records: Records, { time, party: key, amount }: Entry): Flag | undefined {
  const party = recordAt<Party>(records, "party", key, time);
  if (!party) return undefined;
  const age = time - party.first;
  const usual = party.total * Math.max(JUMP.span / age, JUMP.leastCases / party.count);
  // The cap keeps a record within what JSON can hold.
  const added = Math.min(amount, Number.MAX_SAFE_INTEGER);
  const faded = party.recent * Math.exp(Math.min(0, party.recentAt - time) / JUMP.span);
  // A total stays high for weeks after one large case, and the small cases in between are not its cause.
  const isCause = faded <= JUMP.factor * usual || added * (party.count - 1) >= party.total;
  party.recent = faded + added;
  party.recentAt = Math.max(party.recentAt, time);
  party.total += added;
  records.set("party", key, party);
  const jumps = age >= JUMP.age && party.count > JUMP.cases && usual > 0 && party.recent > JUMP.factor * usual;
  return jumps && isCause ? { kind: "partyJump", cases: [], total: party.recent, limit: usual } : undefined;
}

interface Holder {
  readonly party: string;
  readonly case: string;
}

/** An account stays with the party that had it first, so the cases of that party are never flagged. */
export function sharedAccount(records: Records, { case: id, time, party, account }: Entry): Flag | undefined {
  const key = account.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  if (!/[1-9]/.test(key)) return undefined;
  const holder = recordAt<Kept & Holder>(records, "account", key, time);
  if (holder && holder.party !== party) return { kind: "sharedAccount", cases: [holder.case], names: [holder.party] };
  const latest = { until: time + KEPT, party, case: id };
  records.set("account", key, latest);
  return undefined;
}

/** How many of a person's latest hand-overs in a row were with one partner. */
interface Streak extends Kept {
  partner: string;
  count: number;
  case: string;
}

/** Looks at the first hand-over of each case, which as a rule is from who asks to who approves. */
export function closedPair(records: Records, entry: Entry): Flag | undefined {
  const { person, receiver } = entry;
  const earlier = recordAt<Streak>(records, "from", person, entry.time)?.case;
  const given = lengthened(records, "from", person, receiver, entry);
  const taken = lengthened(records, "to", receiver, person, entry);
  return earlier !== undefined && Math.min(given, taken) >= CLOSED_AFTER
    ? { kind: "closedPair", cases: [earlier], names: [person, receiver] }
    : undefined;
}

function lengthened(records: Records, table: "from" | "to", person: string, partner: string, entry: Entry): number {
  const streak = recordAt<Streak>(records, table, person, entry.time) ?? { until: 0, partner, count: 0, case: "" };
  streak.count = streak.partner === partner ? streak.count + 1 : 1;
  streak.partner = partner;
  streak.case = entry.case;
  streak.until = entry.time + KEPT;
  records.set(table, person, streak);
  return streak.count;
}
