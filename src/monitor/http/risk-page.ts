import type { Alarm, RunningCase } from "../engine/running-case.ts";
import type { Tracker } from "../engine/tracker.ts";
import type { Risks, RisksRequest } from "./schemas.ts";

type RiskPage = Pick<Risks, "total" | "offset" | "outdated"> & { cases: RunningCase[] };

const rankOf = (alarm?: Alarm): number => (alarm ? Date.parse(alarm.time ?? "") || alarm.number : -Infinity);

const LISTS = {
  open: {
    has: ({ ended, finished }: RunningCase): boolean => !ended && !finished,
    rank: ({ score }: RunningCase): number => score,
  },
  alarms: {
    has: ({ alarm }: RunningCase): boolean => !!alarm,
    // By the latest alarm, so that a case comes back to the top when it breaks another control.
    rank: ({ alarm, controlAlarms }: RunningCase): number => Math.max(rankOf(alarm), rankOf(controlAlarms?.at(-1))),
  },
};

/** One page of a list, in one pass over the cases. Its rows are scored by the model in use before they are shown. */
export function riskPage(trackers: readonly Tracker[], { show, offset: asked, limit }: RisksRequest): RiskPage {
  const { has, rank } = LISTS[show];
  const needed = asked + limit;
  let best: { tracker: Tracker; running: RunningCase; rank: number }[] = [];
  let [least, total, outdated] = [-Infinity, 0, 0];
  const trim = (): void => {
    best = best.sort((a, b) => b.rank - a.rank).slice(0, needed);
    if (best.length === needed) least = best[needed - 1].rank;
  };
  for (const tracker of trackers) {
    for (const running of tracker.registry.cases.values()) {
      if (!has(running)) continue;
      total++;
      if (tracker.isOutdated(running)) outdated++;
      const value = rank(running);
      if (value > least && best.push({ tracker, running, rank: value }) > 2 * needed) trim();
    }
  }
  trim();
  const offset = asked < total ? asked : limit * Math.max(0, Math.ceil(total / limit) - 1);
  const rows = best.slice(offset, offset + limit);
  for (const { tracker, running } of rows) {
    if (tracker.isOutdated(running)) outdated--;
    tracker.refresh(running);
  }
  return { total, offset, outdated, cases: rows.map(({ running }) => running).sort((a, b) => rank(b) - rank(a)) };
}
