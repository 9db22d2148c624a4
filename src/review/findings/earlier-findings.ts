import { idOf } from "../../findings/group.ts";
import type { EventLog } from "../../log/log.ts";
import type { Edition } from "../import/import-schemas.ts";
import type { LogReader } from "../import/log-reader.ts";
import { eventFilesOf, hasFile } from "../import/part-files.ts";
import { type AnalysisChoices, choicesFitting } from "../import/stored-choices.ts";
import type { DecisionLog } from "../store/decision-log.ts";
import type { ReviewStore } from "../store/store.ts";
import type { FindingJob } from "./finding-jobs.ts";
import type { Snapshot } from "./finding-views.ts";

type SnapshotView = "snapshot" | "controlSnapshot";

/** All that a review has to say about the findings of a log. */
export function reviewInput(decisionLog: DecisionLog, options: AnalysisChoices): Omit<FindingJob, "view" | "request"> {
  return {
    labels: decisionLog.labels(),
    postponed: decisionLog.postponed(),
    conclusions: decisionLog.conclusions(),
    controls: decisionLog.controls(),
    options,
  };
}

/** The log as it was before a file came in, by default its latest. For a file that is no part of it, the log as it is. */
export function partsBefore(store: ReviewStore, sha256: string | undefined = latestFile(store)): Edition[] {
  const has = (edition: number): boolean => hasFile(store.partsOf(edition), sha256);
  // After an undo, the log goes back to an edition before the last.
  const latest = Math.max(0, ...store.partsOf().map(({ id }) => id));
  let edition = store.editions.findLast(({ id }) => has(id) && (id <= latest || !has(latest)))?.id;
  if (edition === undefined) return store.partsOf();
  while (has(edition)) edition--;
  return store.partsOf(edition);
}

/** A file that was only read again with other choices is not a later one. */
function latestFile(store: ReviewStore): string | undefined {
  return store.partsOf().flatMap(eventFilesOf).at(-1)?.sha256;
}

/** The snapshots of so many logs are kept: the latest, the one before, and one more for an undo. */
const KEPT = 3;

/** What a log of the store shows. `take` is asked only for what the store has not kept. */
export async function keptSnapshot(
  store: ReviewStore,
  parts: readonly Edition[],
  controls: string | undefined,
  take: (view: SnapshotView) => Promise<Snapshot>,
): Promise<Snapshot> {
  const { keep, knownFrom, closedBy, partyColumn, referenceColumn } = store.choices;
  // The two are kept apart, so that a change of the controls does not repeat the costly part.
  const kept = async (view: SnapshotView, rules?: string): Promise<Snapshot> => {
    const name = idOf(parts, keep, knownFrom, closedBy, partyColumn, referenceColumn, rules);
    const known = store.recall<Snapshot>(view, name);
    const snapshot = known ?? (await take(view));
    if (!known) store.remember(view, name, snapshot, KEPT);
    return snapshot;
  };
  const discovered = await kept("snapshot");
  return controls ? [...discovered, ...(await kept("controlSnapshot", controls))] : discovered;
}

/** What an earlier log showed. If that was not kept, it is worked out from the store's copy of the log. */
export async function earlierFindings(
  { store, decisionLog }: { readonly store: ReviewStore; readonly decisionLog: DecisionLog },
  reader: LogReader,
  parts: readonly Edition[],
  controls: string | undefined,
  run: (log: EventLog, job: FindingJob) => Promise<unknown>,
): Promise<Snapshot | undefined> {
  if (!parts.length) return undefined;
  let log: EventLog | undefined;
  return keptSnapshot(store, parts, controls, async (view) => {
    log ??= (await reader.merged(parts)) as EventLog;
    reader.forget();
    const input = reviewInput(decisionLog, choicesFitting(log, store.choices));
    const job = { ...input, controls: view === "snapshot" ? undefined : controls, view, request: {} };
    return (await run(log, job)) as Snapshot;
  });
}
