import type { Group } from "../../findings/group.ts";
import type { Listing } from "../../findings/listing.ts";
import { Status } from "../../labels/labels.ts";
import { caseLength, offsetOf } from "../../log/log.ts";
import { isoText } from "../../log/offsets.ts";
import { caseTest } from "./case-filter.ts";
import type { PartyCases, PartyRequest } from "./finding-schemas.ts";
import { PAGE_ROWS } from "./page-rows.ts";

/** All cases of a person or a party, and first those that are in a finding. */
export function partyCases(
  listing: Listing,
  groups: readonly Group[],
  status: Int8Array,
  { offset, ...filter }: PartyRequest,
): PartyCases {
  const { log } = listing.audit;
  const passes = caseTest(log, filter);
  const found = groups
    .map(({ id, title, cases }) => ({
      id,
      title,
      of: cases.length,
      members: new Set(cases.filter((one) => passes(one))),
    }))
    .filter(({ members }) => members.size);
  const inFindings = new Set(found.flatMap(({ members }) => [...members]));
  const cases = [...inFindings, ...[...log.caseIds.keys()].filter((one) => !inFindings.has(one) && passes(one))];
  return {
    total: cases.length,
    inFindings: inFindings.size,
    findings: found.map(({ members, ...finding }) => ({ ...finding, cases: members.size })),
    rows: cases.slice(offset, offset + PAGE_ROWS).map((one) => {
      const [first, events, money] = [log.caseStart[one], caseLength(log, one), listing.moneyIn([one])];
      return {
        case: log.caseIds[one],
        start: events ? isoText(log.time[first], offsetOf(log, first)) : null,
        events,
        amount: money?.lacking ? undefined : money?.total,
        label: status[one] === Status.unlabelled ? undefined : status[one] ? "deviant" : "normal",
        findings: found.filter(({ members }) => members.has(one)).map(({ id, title }) => ({ id, title })),
      };
    }),
  };
}
