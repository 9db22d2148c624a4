import { counted } from "../core/words.ts";
import { Status } from "../labels/labels.ts";
import { caseLength } from "../log/log.ts";
import { beliefFrom, beliefsIn, USUAL_PRECISION } from "../normality/exceptions/belief.ts";
import { exceptionEvidence } from "../normality/exceptions/exception-words.ts";
import type { LogExceptions } from "../normality/exceptions/log-exceptions.ts";
import { evidenceText } from "../normality/wording.ts";
import { lonerLeads } from "./loners.ts";
import { LEAD_WORDS, type Lead, type Pick, payOf, type Request, shortlist, withTiesMarked } from "./picks.ts";

/** What a classifier, or likeness alone, makes of the known deviants. */
export interface Resembling {
  readonly picks: readonly Pick[];
  /** For each case of the pool. */
  readonly scores?: Float64Array;
}

const MOST_EXCEPTIONS = 150;
/** So many normal answers, and no deviant one, retire an exception. */
const RETIRED_AFTER = 3;
/** A first deviant in a group leads to the others, of which this many are counted, at half their worth. */
const MOST_FOLLOWING = 6;
/** Each further case of one untried group, in one batch, is worth this much of the one before. */
const REPEATED = 0.12;
/** From few labels a classifier scores cautiously, but a case is not worth more than so many times its score. */
const SCORE_DOUBT = 4;

/**
 * The cases worth a review, from three sources: exceptions, cases that are unusual each in a way of its own, and cases
 * like the known deviants. Labels tell how well each source has paid so far.
 */
export function leadsFor(request: Request, exceptions: LogExceptions, resembling: Resembling): Lead[] {
  const { log, status, pool, count, amounts, random } = request;
  const { unusual, unusualness } = exceptions;
  const groups = exceptions.ranked.slice(0, MOST_EXCEPTIONS);
  const { scores } = resembling;
  const { beliefs, explained, base } = beliefsIn(groups, status);
  const groupsWith = new Uint8Array(status.length);
  for (const { cases } of groups) for (const one of cases) groupsWith[one]++;
  const placeInPool = new Int32Array(status.length).fill(-1);
  for (const [at, one] of pool.entries()) placeInPool[one] = at;

  const labelled = [...status.keys()].filter((one) => status[one] !== Status.unlabelled);
  const unexplained = labelled.filter((one) => status[one] === Status.deviant && !explained.has(one));
  // Where the known deviants break no habit, those who break one are less likely to be what the user is after.
  const schemes = beliefs.filter(({ scheme, deviants }) => deviants && scheme > 0.5).length;
  const relevance = (1 + schemes) / (1 + schemes + unexplained.filter((one) => unusual[one] < 0).length);
  // A very clear exception is worth a look whatever the user is after.
  const doubted = (prior: number): number => prior * (relevance + (1 - relevance) * prior);

  const ofGroups = groups.flatMap((group, place): Lead[] => {
    const { deviants, normals, prior, scheme } = beliefs[place];
    if (!deviants && normals >= RETIRED_AFTER) return [];
    const isKnown = deviants > 0 && scheme > 0.5;
    const next = isKnown
      ? beliefs[place].next
      : USUAL_PRECISION * beliefFrom(deviants, normals, doubted(prior), base).scheme;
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
          ? `${LEAD_WORDS.known}, as in ${counted(deviants, "confirmed case")}: ${text}`
          : `${LEAD_WORDS.new}, in ${counted(group.cases.length, "case")}: ${text}`;
        return { at: placeInPool[one], why };
      };
      const worth = isKnown
        ? next * scheme ** (rank / 5) * (1 - rank / (10 * count))
        : rank
          ? next * REPEATED ** Math.min(rank, 3)
          : next * (1 + following);
      return { at: placeInPool[one], worth, kind: isKnown ? "known" : "new", pick };
    });
  });

  const loners = lonerLeads(request, exceptions, (one) => groupsWith[one] > 0).map((lead) => ({
    ...lead,
    worth: relevance * lead.worth,
  }));
  const likePay = payOf(
    status,
    labelled.filter((one) => !explained.has(one) && (!groupsWith[one] || status[one] === Status.deviant)),
  );
  const alike = resembling.picks.map((pick, rank): Lead => {
    const said = (): Pick => ({ ...pick, why: `${LEAD_WORDS.known}: ${pick.why}` });
    return {
      at: pick.at,
      worth: Math.min(likePay, SCORE_DOUBT * (scores?.[pick.at] ?? 1)) * (1 - rank / (20 * count)),
      kind: "known",
      pick: said,
    };
  });
  return [...alike, ...ofGroups, ...loners].map((lead) => ({ ...lead, worth: lead.worth * (amounts?.[lead.at] ?? 1) }));
}

/** By the end of a batch that went all to one kind, that kind's leads count for this much less. */
const CROWDING = 0.75;

/** The best leads, divided between the two kinds by what each is worth. */
export function dividedPicks(leads: readonly Lead[], count: number): Pick[] {
  const sides = (["known", "new"] as const).map((kind) => ({
    waiting: leads.filter((lead) => lead.kind === kind).sort((a, b) => a.worth - b.worth),
    taken: 0,
  }));
  const picks = new Map<number, Lead>();
  while (picks.size < count) {
    const [known, fresh] = sides.map(({ waiting, taken }) => {
      while (picks.has(waiting.at(-1)?.at ?? -1)) waiting.pop();
      return (waiting.at(-1)?.worth ?? -1) * (1 - (CROWDING * taken) / count);
    });
    const side = sides[Number(fresh > known || !sides[0].waiting.length)];
    const lead = side.waiting.pop();
    if (!lead) break;
    side.taken++;
    picks.set(lead.at, lead);
  }
  const leadsTaken = [...picks.values()];
  const worded = leadsTaken.map((lead): Pick => ({ ...lead.pick(), kind: lead.kind }));
  const marked = withTiesMarked(worded, leadsTaken.find(({ tiesBy }) => tiesBy)?.tiesBy ?? []);
  return worded.map((pick, at) => (leadsTaken[at].tiesBy ? marked[at] : pick));
}
