import type { CaseView } from "./schema.ts";

/** A step that a case lacks, and the places of the reasons that say so. */
export interface MissingStep {
  readonly activity: string;
  readonly reasons: number[];
}

/** The missing steps by the place, from 0, of the event that follows them. Those at the end have the case's length. */
export function gapsOf({ assessment, events, length }: CaseView): Map<number, MissingStep[]> {
  const gaps = new Map<number, MissingStep[]>();
  const lastShown = events.length < length ? events.length - 1 : length;
  for (const [at, { gap }] of assessment?.reasons.entries() ?? []) {
    if (!gap || gap.before - 1 > lastShown) continue;
    const steps = gaps.get(gap.before - 1) ?? [];
    const same = steps.find(({ activity }) => activity === gap.activity);
    if (same) same.reasons.push(at);
    else gaps.set(gap.before - 1, [...steps, { activity: gap.activity, reasons: [at] }]);
  }
  return gaps;
}
