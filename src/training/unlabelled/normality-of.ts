import { once } from "../../core/once.ts";
import { randomFor } from "../../core/random.ts";
import { isLabelName, type LogLabels } from "../../labels/labels.ts";
import type { EventLog } from "../../log/log.ts";
import { type FittedNormality, fitNormality, type LogCounter } from "../../normality/unusual/fit-normality.ts";
import { lacksOf } from "../../normality/unusual/unusualness.ts";
import { type ColumnOptions, type ColumnUse, columnUse } from "../columns/column-use.ts";
import type { TrainOptions } from "../options.ts";

/** A review trains again after each answer, and what is usual in its log stays the same. */
const fitted = new WeakMap<EventLog, Map<string, Promise<FittedNormality>>>();

export type NormalityOptions = ColumnOptions & Pick<TrainOptions, "closedBy" | "seed">;

/** What is usual in a log. The labels only say which columns would give them away. */
export function normalityOf(
  log: EventLog,
  labels: Pick<LogLabels, "status" | "column">,
  options: NormalityOptions,
  count: LogCounter,
  { leftOut, late, context }: ColumnUse = columnUse(log, labels, options),
): Promise<FittedNormality> {
  const { prefixes, closedBy, seed = 1 } = options;
  const leaveOut = [
    ...[...leftOut, ...(prefixes ? late : [])].map(({ column }) => column),
    // A column of verdicts would pass for an excuse for the very cases that it marks.
    ...log.attributes.map(({ name }) => name).filter(isLabelName),
  ];
  const choices = { isEarly: !!prefixes, leaveOut, context };
  const fit = (): Promise<FittedNormality> =>
    fitNormality(log, { ...choices, lacks: lacksOf(log, closedBy), random: randomFor("normality", seed), count });
  const [ofLog, key] = [once(fitted, log, () => new Map()), JSON.stringify([choices, closedBy, seed])];
  return once(ofLog, key, fit).catch((error: unknown) => {
    ofLog.delete(key);
    throw error;
  });
}
