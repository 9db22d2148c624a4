import { once } from "../../core/once.ts";
import type { EventLog } from "../../log/log.ts";
import type { StoredTree } from "../sequences/count-tree.ts";
import { LogUnusualness, lacksOf, type Normality } from "../unusual/unusualness.ts";
import { collectExceptions } from "./collect-exceptions.ts";
import type { RankedException } from "./exception.ts";
import { rankExceptions } from "./rank-exceptions.ts";

/** How the cases of a log depart from what is usual. */
export interface LogExceptions {
  /** The best first. */
  readonly ranked: readonly RankedException[];
  /** The log-odds that each case is unusual. */
  readonly unusual: Float32Array;
  readonly unusualness: LogUnusualness;
}

const found = new WeakMap<StoredTree, WeakMap<EventLog, LogExceptions>>();

/** No label has a part in it, so a review needs it only once. */
export function exceptionsIn(log: EventLog, normality: Normality, closedBy?: readonly string[]): LogExceptions {
  const ofLog = once(found, normality.counts, () => new WeakMap<EventLog, LogExceptions>());
  return once(ofLog, log, () => {
    const lacks = lacksOf(log, closedBy);
    const { exceptions, unusual } = collectExceptions(log, normality, lacks);
    return { ranked: rankExceptions(exceptions), unusual, unusualness: new LogUnusualness(normality, log, lacks) };
  });
}
