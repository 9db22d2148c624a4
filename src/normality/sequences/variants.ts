import type { EventLog } from "../../log/log.ts";

/**
 * For the first case of each variant, the number of cases that it stands for, and 0 for those others. A variant here is
 * a sequence of activities and phases, among cases with the same `kind`.
 */
export function variantCopies(log: EventLog, kinds: Uint8Array): Int32Array {
  const copies = new Int32Array(kinds.length);
  const firstOf = new Map<number, number>();
  for (let caseIndex = 0; caseIndex < kinds.length; caseIndex++) {
    const hash = hashOf(log, caseIndex, kinds[caseIndex]);
    const first = firstOf.get(hash);
    if (first === undefined) firstOf.set(hash, caseIndex);
    // A case that only shares its hash stands for itself.
    const isCopy = first !== undefined && kinds[first] === kinds[caseIndex] && haveOneVariant(log, first, caseIndex);
    copies[isCopy ? first : caseIndex]++;
  }
  return copies;
}

function hashOf({ activity: { codes }, phase, caseStart }: EventLog, caseIndex: number, kind: number): number {
  let hash = kind;
  for (let event = caseStart[caseIndex], end = caseStart[caseIndex + 1]; event < end; event++)
    hash = Math.imul((hash ^ (hash >>> 15)) + 8 * codes[event] + (phase ? phase[event] : 0), 0x9e3779b1);
  return hash >> 2;
}

function haveOneVariant({ activity: { codes }, phase, caseStart }: EventLog, first: number, second: number): boolean {
  const end = caseStart[first + 1];
  const shift = caseStart[second] - caseStart[first];
  if (caseStart[second + 1] !== end + shift) return false;
  for (let event = caseStart[first]; event < end; event++)
    if (codes[event] !== codes[event + shift] || (phase && phase[event] !== phase[event + shift])) return false;
  return true;
}
