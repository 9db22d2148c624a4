import { NotFound } from "../../core/errors.ts";
import { once } from "../../core/once.ts";
import { listed, quoted } from "../../core/words.ts";
import { logFromEvents } from "../../ingest/read-log.ts";
import type { EventLog } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { encoderFor } from "../../model/model-encoder.ts";
import { fingerprint } from "../../model/model-file.ts";
import { modelNorms } from "../../normality/profiles/model-norms.ts";
import { viewOf } from "../../view/case-view.ts";
import type { MonitorBackend } from "../backends/backend.ts";
import { alarmsOf, type CaseRecord } from "../engine/running-case.ts";
import type { Tracker } from "../engine/tracker.ts";
import { withNotesOf } from "../input/notes.ts";
import { plainRecords } from "../input/plain-records.ts";
import { riskPage } from "./risk-page.ts";
import type { Risks, RisksRequest, RunningView, Standing } from "./schemas.ts";

const fingerprints = new WeakMap<Model, string>();

/** The open cases with the highest scores, or the latest alarms. */
export function risksOf(backend: MonitorBackend, request: RisksRequest): Omit<Risks, "canRefer" | "hasWebhook"> {
  const trackers = backend.trackers();
  const { counts, drift, model, partitions } = backend.context;
  const { cases, ...list } = riskPage(trackers, request);
  const fresh = [...drift.newActivities];
  return {
    ...list,
    live: !backend.trouble,
    model: once(fingerprints, model, () => fingerprint(model)),
    open: trackers.reduce((total, { registry }) => total + registry.counts.open, 0),
    events: counts.scored,
    alarms: counts.alarms,
    threshold: trackers[0]?.policy.threshold ?? model.alarms?.level ?? model.threshold,
    zone: model.layout.timeZone ?? "UTC",
    warnings: [
      backend.trouble,
      trackers.length < partitions &&
        `This monitor has ${trackers.length} of the stream's ${partitions} partitions, and shows only their cases.`,
      drift.shift && `Drift: ${drift.shift}.`,
      ...drift.changes.map(({ text }) => `Drift: ${text}.`),
      fresh.length > 0 && `Activities that training never saw: ${listed(fresh)}.`,
      drift.missing.length > 0 && `No event has ${listed(drift.missing)}, which the model reads.`,
      drift.unreadFields.size > 0 && `Fields with values that could not be read: ${listed([...drift.unreadFields])}.`,
    ].filter((warning) => typeof warning === "string"),
    cases: cases.map((running) => ({
      case: running.id,
      prefix: running.prefix,
      score: running.score,
      activity: running.activity,
      time: running.time,
      offset: model.layout.timeZone === undefined ? running.offset : undefined,
      ...standingOf(running),
    })),
  };
}

function standingOf(running?: CaseRecord): Standing {
  return { alarm: running?.alarm, alarms: running ? alarmsOf(running) : [], ended: running?.ended };
}

function trackerOf(backend: MonitorBackend, id: string): Tracker {
  const tracker = backend
    .trackers()
    .find(({ registry, journal }) => registry.cases.has(id) && journal?.eventsOf(id).length);
  if (!tracker)
    throw new NotFound(
      "unknown-case",
      `This monitor has no events of case ${quoted(id)}. It may have ended without an alarm.`,
      { case: id },
    );
  return tracker;
}

/** Stored events as a log of one case. */
async function logOfCase(model: Model, lines: readonly string[]): Promise<EventLog> {
  const { layout } = model;
  const { timeColumn } = layout;
  const records = plainRecords(model, lines);
  if (timeColumn === undefined) return logFromEvents(records, { like: layout });
  // A table needs a time in every row, so an event without one borrows its neighbour's while it is read.
  let time = records.find((record) => record[timeColumn])?.[timeColumn] ?? new Date(0);
  const timed = records.map((record) => {
    time = record[timeColumn] ?? time;
    return { ...record, [timeColumn]: time };
  });
  const log = await logFromEvents(timed, { like: layout });
  for (const [at, record] of records.entries()) if (!record[timeColumn]) log.time[at] = Number.NaN;
  return log;
}

/** A running case as the review app shows one. */
export async function runningView(backend: MonitorBackend, id: string): Promise<RunningView> {
  const { scorer, model } = backend.context;
  const { journal, policy, registry } = trackerOf(backend, id);
  const running = registry.cases.get(id);
  const [standing, prefix] = [standingOf(running), running?.prefix ?? 0];
  const lines = journal?.eventsOf(id) ?? [];
  const log = withNotesOf(await logOfCase(model, lines), lines);
  const encoder = encoderFor(log, model);
  const view = viewOf(log, 0, modelNorms(model, encoder.encoder.features, log.time.length), {
    log,
    encoder,
    explainer: scorer.explainer,
  });
  const { assessment } = view;
  const { threshold } = policy;
  return {
    ...view,
    ...standing,
    restartedAfter: view.length - prefix || undefined,
    assessment: assessment && {
      ...assessment,
      threshold,
      verdict: assessment.score >= threshold ? "deviant" : "normal",
    },
  };
}
