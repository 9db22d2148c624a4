import { counted } from "../core/words.ts";
import { Status } from "../labels/labels.ts";
import { caseLength } from "../log/log.ts";
import { sigmoid } from "../model/calibration.ts";
import { breachEvidence } from "../normality/breaches/breach-evidence.ts";
import { beliefFrom, beliefsIn } from "../normality/exceptions/belief.ts";
import { exceptionEvidence } from "../normality/exceptions/exception-words.ts";
import type { LogExceptions } from "../normality/exceptions/log-exceptions.ts";
import { evidenceText } from "../normality/wording.ts";
import { type Pick, type Request, shortlist } from "./picks.ts";

/** A case that may be worth a review. */
export interface Lead {
  /** The place in the pool. */
  readonly at: number;
  /** About how many deviants a review of it will bring to light, its own included. */
  readonly worth: number;
  readonly kind: NonNullable<Pick["kind"]>;
  pick(): Pick;
}

/** What a classifier, or likeness alone, makes of the known deviants. */
export interface Resembling {
  readonly picks: readonly Pick[];
  /** For each case of the pool. */
  readonly scores?: Float64Array;
}

const MOST_EXCEPTIONS = 150;
/** A first deviant in a group leads to the others, of which this many are counted, at half their worth. */
const MOST_FOLLOWING = 6;
/** Each further case of one untried group, in one batch, is worth this much of the one before. */
const REPEATED = 0.12;
/** What is believed of a source of picks before any of them was reviewed: so many deviants in so many reviews. */
const UNTRIED = { deviants: 0.3, reviews: 1.5 };

/**
 * The cases worth a review, from three sources: exceptions, cases that are unusual each in a way of its own, and cases
 * like the known deviants. Labels tell how well each source has paid so far.
 */
export function leadsFor(request: Request, exceptions: LogExceptions, resembling: Resembling): Lead[] {
  const { log, status, pool, count, amounts, random } = request;
  const { unusual, unusualness } = exceptions;
  const groups = exceptions.ranked.slice(0, MOST_EXCEPTIONS);
  const { scores } = resembling;
  const base = Math.min(0.3, Math.max(0.02, scores?.toSorted()[scores.length >> 1] ?? 0));
  const { beliefs, explained } = beliefsIn(groups, status, base);
  const groupsWith = new Uint8Array(status.length);
  for (const { cases } of groups) for (const one of cases) groupsWith[one]++;
  const placeInPool = new Int32Array(status.length).fill(-1);
  for (const [at, one] of pool.entries()) placeInPool[one] = at;

  const labelled = [...status.keys()].filter((one) => status[one] !== Status.unlabelled);
  const payOf = (cases: readonly number[]): number =>
    (UNTRIED.deviants + cases.filter((one) => status[one] === Status.deviant).length) /
    (UNTRIED.reviews + cases.length);
  const unexplained = labelled.filter((one) => status[one] === Status.deviant && !explained.has(one));
  // Where the known deviants break no habit, those who break one are less likely to be what the user is after.
  const schemes = beliefs.filter(({ scheme, deviants }) => deviants && scheme > 0.5).length;
  const relevance = (1 + schemes) / (1 + schemes + unexplained.filter((one) => unusual[one] < 0).length);

  const ofGroups = groups.flatMap((group, place): Lead[] => {
    const { deviants, normals, prior, scheme } = beliefs[place];
    const isKnown = deviants > 0 && scheme > 0.5;
    const { next } = isKnown ? beliefs[place] : beliefFrom(deviants, normals, relevance * prior, 0.01);
    // Of an untried group, a case that is odd in this one way tells most about it.
    const merit = (one: number): number =>
      (amounts?.[placeInPool[one]] ?? 1) * (isKnown && scores ? scores[placeInPool[one]] : 1 / groupsWith[one]);
    const members = [...group.cases.keys()].filter((member) => placeInPool[group.cases[member]] >= 0);
    const best = shortlist(
      members.map((member) => merit(group.cases[member])),
      count,
      random,
    ).map((at) => members[at]);
    const following = Math.min(MOST_FOLLOWING, members.length - 1) / 2;
    return best.map((member, rank): Lead => {
      const one = group.cases[member];
      const pick = (): Pick => {
        const text = evidenceText(exceptionEvidence(unusualness, group, member, caseLength(log, one)));
        const why = isKnown
          ? `${KNOWN}, as in ${counted(deviants, "confirmed case")}: ${text}`
          : `${NEW}, in ${counted(group.cases.length, "case")}: ${text}`;
        return { at: placeInPool[one], why };
      };
      const worth = isKnown
        ? next * (1 - rank / (10 * count))
        : rank
          ? next * REPEATED ** Math.min(rank, 3)
          : next * (1 + following);
      return { at: placeInPool[one], worth, kind: isKnown ? "known" : "new", pick };
    });
  });

  const isLoner = (one: number): boolean => !groupsWith[one] && unusual[one] >= 0;
  const lonersPay = relevance * payOf(labelled.filter(isLoner));
  const oddness = Float64Array.from(pool, (one) => (groupsWith[one] ? Math.min(unusual[one], 0) - 1 : unusual[one]));
  const loners = shortlist(oddness, 2 * count, random).map((at, rank): Lead => {
    const pick = (): Pick => {
      const length = caseLength(log, pool[at]);
      unusualness.walk(pool[at], length);
      const [evidence] = breachEvidence(unusualness, unusualness.current(), unusualness.seenCase(pool[at], length));
      return { at, why: evidence ? `${NEW}: ${evidenceText(evidence)}` : "like every other case" };
    };
    return { at, worth: lonersPay * sigmoid(oddness[at]) * (1 - rank / (4 * count)), kind: "new", pick };
  });

  const likePay = payOf(
    labelled.filter((one) => !explained.has(one) && (!groupsWith[one] || status[one] === Status.deviant)),
  );
  const alike = resembling.picks.map((pick, rank): Lead => {
    const said = (): Pick => ({ ...pick, why: `${KNOWN}: ${pick.why}` });
    return { at: pick.at, worth: likePay * (1 - rank / (20 * count)), kind: "known", pick: said };
  });
  return [...alike, ...ofGroups, ...loners].map((lead) => ({ ...lead, worth: lead.worth * (amounts?.[lead.at] ?? 1) }));
}

const KNOWN = "like the known deviants";
const NEW = "odd in a new way";

/** By the end of a batch that went all to one kind, that kind's leads count for this much less. */
const CROWDING = 0.75;

/** The best leads, divided between the two kinds by what each is worth. */
export function dividedPicks(leads: readonly Lead[], count: number): Pick[] {
  const sides = (["known", "new"] as const).map((kind) => ({
    waiting: leads.filter((lead) => lead.kind === kind).sort((a, b) => a.worth - b.worth),
    taken: 0,
  }));
  const picks = new Map<number, Pick>();
  while (picks.size < count) {
    const [known, fresh] = sides.map(({ waiting, taken }) => {
      while (picks.has(waiting.at(-1)?.at ?? -1)) waiting.pop();
      return (waiting.at(-1)?.worth ?? -1) * (1 - (CROWDING * taken) / count);
    });
    const side = sides[Number(fresh > known || !sides[0].waiting.length)];
    const lead = side.waiting.pop();
    if (!lead) break;
    side.taken++;
    picks.set(lead.at, { ...lead.pick(), kind: lead.kind });
  }
  return [...picks.values()];
}
