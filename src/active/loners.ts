import { Status } from "../labels/labels.ts";
import { caseLength } from "../log/log.ts";
import { sigmoid } from "../model/calibration.ts";
import { breachEvidence } from "../normality/breaches/breach-evidence.ts";
import type { Evidence } from "../normality/evidence.ts";
import type { LogExceptions } from "../normality/exceptions/log-exceptions.ts";
import { evidenceText } from "../normality/wording.ts";
import { LEAD_WORDS, type Lead, payOf, type Request, shortlist } from "./picks.ts";

/** A case counts for this much for each one with the same main reason that was normal, or that comes before it. */
const SAME_REASON = 0.25;
/** The log-odds are sure of damage like that of the copies, and a case that falls short may be of another kind. */
const SOFTER = 2;
const MOST_EXPLAINED = 300;

/** Leads to the cases that are unusual, but in none of the exceptions. */
export function lonerLeads(
  { log, status, pool, count, random }: Request,
  { unusual, unusualness }: LogExceptions,
  isGrouped: (caseIndex: number) => boolean,
): Lead[] {
  const mainReason = (caseIndex: number): Evidence | undefined => {
    const length = caseLength(log, caseIndex);
    unusualness.walk(caseIndex, length);
    return breachEvidence(unusualness, unusualness.current(), unusualness.seenCase(caseIndex, length))[0];
  };
  const used = new Map<string, number>();
  const timesUsed = (evidence?: Evidence): number => {
    const before = evidence ? (used.get(evidence.key.name) ?? 0) : 0;
    if (evidence) used.set(evidence.key.name, before + 1);
    return before;
  };
  const labelled = [...status.keys()].filter((one) => status[one] !== Status.unlabelled);
  const normals = labelled.filter((one) => status[one] === Status.normal).sort((a, b) => unusual[b] - unusual[a]);
  for (const one of normals.slice(0, MOST_EXPLAINED)) timesUsed(mainReason(one));

  const pay = payOf(
    status,
    labelled.filter((one) => !isGrouped(one) && unusual[one] >= 0),
  );
  const oddness = Float64Array.from(pool, (one) => (isGrouped(one) ? Math.min(unusual[one], 0) - 1 : unusual[one]));
  const places = shortlist(oddness, 3 * count + 50, random);
  return places.map((at, rank): Lead => {
    const evidence = mainReason(pool[at]);
    const worth =
      pay * sigmoid(oddness[at] / SOFTER) * (1 - rank / (2 * places.length)) * SAME_REASON ** timesUsed(evidence);
    const why = evidence ? `${LEAD_WORDS.new}: ${evidenceText(evidence)}` : "nothing in it stands out";
    return { at, worth, kind: "new", pick: () => ({ at, why }), tiesBy: oddness };
  });
}
