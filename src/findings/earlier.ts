import type { Audit } from "./audit.ts";
import type { EarlierFinding, Findings } from "./finding.ts";
import { type Group, hasSameCases } from "./group.ts";

/** A control that was kept has no entry, so that its first breach is new. */
export function casesById(earlier: readonly EarlierFinding[]): Map<string, ReadonlySet<string>> {
  return new Map(earlier.filter(({ cases }) => cases.length).map(({ id, cases }) => [id, new Set(cases)]));
}

/** The earlier findings that are gone. One that has only dropped off the list, or has become a control, has not stopped. */
export function stoppedSince(
  earlier: readonly EarlierFinding[],
  { log, discovered }: Audit,
  listed: readonly Group[],
): Findings["stopped"] {
  const isCalled = (group: Group, id: string): boolean => [group, ...group.alsoBreaks].some((one) => one.id === id);
  const goesOn = ({ id, cases }: EarlierFinding): boolean => {
    const before = new Set(cases);
    const hasNewCase = (group: Group): boolean => group.cases.some((one) => !before.has(log.caseIds[one]));
    return (
      listed.some((group) => isCalled(group, id)) ||
      discovered.some(
        (group) => isCalled(group, id) && (hasNewCase(group) || listed.some((other) => hasSameCases(other, group))),
      )
    );
  };
  return earlier
    .filter((finding) => finding.isListed !== false && finding.cases.length && !goesOn(finding))
    .map(({ id, title, cases }) => ({ id, title, cases: cases.length }));
}
