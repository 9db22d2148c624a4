import { sum } from "../core/arrays.ts";
import { once } from "../core/once.ts";
import { caseLabels, idInLog, type LabelList } from "../labels/labels.ts";
import { casePlaces, type EventLog } from "../log/log.ts";
import type { TestRows } from "./metrics.ts";

/** The kinds of deviant that the labels name, and for each case of the log the place of its kind, or -1. */
export interface CaseKinds {
  readonly names: readonly string[];
  readonly of: Int32Array;
}

export interface KindFigures {
  readonly kind: string;
  /** How many deviants of the kind a run tests. */
  readonly cases: number;
  /** The share of them that is flagged, and the share that is among the top k of all cases. */
  readonly recall: number;
  readonly topRecall: number;
}

/** Nothing if no deviant of the log has a kind. */
export function kindsOf(log: EventLog, labels: LabelList = []): CaseKinds | undefined {
  const places = new Map<string, number>();
  const of = new Int32Array(log.caseIds.length).fill(-1);
  for (const { case: id, label, kind } of caseLabels(labels)) {
    const name = label === "deviant" && String(kind ?? "").trim();
    const caseIndex = name ? casePlaces(log).get(idInLog(log, id)) : undefined;
    if (name && caseIndex !== undefined) of[caseIndex] = once(places, name, () => places.size);
  }
  return places.size ? { names: [...places.keys()], of } : undefined;
}

/** For `rows` that stand for one of the `cases` each. Cases that tie across the top k share its last places. */
export function kindFigures(
  { names, of }: CaseKinds,
  cases: Int32Array,
  { score, threshold }: Pick<TestRows, "score" | "threshold">,
  top: number,
): KindFigures[] {
  const rising = score.toSorted();
  const edge = Math.max(0, rising.length - top);
  const [least, lastTied] = [rising[edge], rising.lastIndexOf(rising[edge])];
  const ofTied = (lastTied + 1 - edge) / (lastTied + 1 - rising.indexOf(least));
  const counts = names.map(() => ({ tested: 0, flagged: 0, onTop: 0 }));
  for (const [row, caseIndex] of cases.entries()) {
    if (of[caseIndex] < 0) continue;
    const count = counts[of[caseIndex]];
    count.tested++;
    count.flagged += Number(score[row] >= threshold);
    count.onTop += score[row] === least ? ofTied : Number(score[row] > least);
  }
  return counts.flatMap(({ tested, flagged, onTop }, at) =>
    tested ? [{ kind: names[at], cases: tested, recall: flagged / tested, topRecall: onTop / tested }] : [],
  );
}

/** A random split tests more cases of a kind in one run than in another, so each run counts by those. */
export function meanKinds(runs: readonly (readonly KindFigures[])[]): KindFigures[] | undefined {
  const byKind = new Map<string, KindFigures[]>();
  for (const figures of runs.flat()) once(byKind, figures.kind, (): KindFigures[] => []).push(figures);
  const means = Array.from(byKind, ([kind, ofRuns]): KindFigures => {
    const tested = sum(ofRuns.map(({ cases }) => cases));
    const share = (name: "recall" | "topRecall"): number => sum(ofRuns.map((run) => run.cases * run[name])) / tested;
    return { kind, cases: tested / runs.length, recall: share("recall"), topRecall: share("topRecall") };
  });
  return means.length ? means.sort((a, b) => b.cases - a.cases) : undefined;
}
