import { NotFound } from "../core/errors.ts";
import { listed, quoted } from "../core/words.ts";
import { logFromEvents } from "../log/read-log.ts";
import { encoderFor } from "../model/score.ts";
import { viewOf } from "../view/case-view.ts";
import { modelNorms } from "../view/model-norms.ts";
import type { RunningCase } from "./running-case.ts";
import type { Risks, RisksRequest, RunningView } from "./schemas.ts";
import type { Tracker } from "./tracker.ts";
import type { Watch } from "./watch.ts";

/** The open cases with the highest scores, or the latest alarms. */
export function risksOf(watch: Watch, { show, limit }: RisksRequest): Omit<Risks, "canRefer"> {
  const trackers = watch.trackers();
  const { counts, drift, model } = watch.station;
  const rank = (own: RunningCase): number =>
    show === "open" ? own.score : Date.parse(own.alarm?.time ?? "") || (own.alarm?.number ?? 0);
  let best: RunningCase[] = [];
  let least = -Infinity;
  const trim = (): void => {
    best = best.sort((a, b) => rank(b) - rank(a)).slice(0, limit);
    if (best.length === limit) least = rank(best[limit - 1]);
  };
  for (const { roster } of trackers) {
    for (const own of roster.cases.values()) {
      if (
        (show === "open" ? !own.ended && !own.finished : own.alarm) &&
        rank(own) > least &&
        best.push(own) > 2 * limit
      )
        trim();
    }
  }
  trim();
  const fresh = [...drift.newActivities];
  return {
    open: trackers.reduce((total, { roster }) => total + roster.counts.open, 0),
    events: counts.scored,
    alarms: counts.alarms,
    threshold: trackers[0]?.policy.threshold ?? model.alarms?.level ?? model.threshold,
    zone: model.layout.timeZone ?? "UTC",
    warnings: [
      watch.trouble,
      drift.shift && `Drift: ${drift.shift}.`,
      ...drift.changes.map(({ text }) => `Drift: ${text}.`),
      fresh.length > 0 && `Activities that training never saw: ${listed(fresh)}.`,
      drift.missing.length > 0 && `No event has ${listed(drift.missing)}, which the model reads.`,
      drift.unreadFields.size > 0 && `Fields with values that could not be read: ${listed([...drift.unreadFields])}.`,
    ].filter((warning) => typeof warning === "string"),
    cases: best.map(({ id, prefix, score, activity, time, offset, alarm, ended }) => ({
      case: id,
      prefix,
      score,
      activity,
      time,
      offset: model.layout.timeZone === undefined ? offset : undefined,
      alarm,
      ended,
    })),
  };
}

function trackerOf(watch: Watch, id: string): Tracker {
  const tracker = watch.trackers().find(({ roster, journal }) => roster.cases.has(id) && journal?.eventsOf(id).length);
  if (!tracker)
    throw new NotFound(`This monitor has no events of case ${quoted(id)}. It may have ended without an alarm.`);
  return tracker;
}

/** A running case as the review app shows one. Its stored events become a log of one case. */
export async function runningView(watch: Watch, id: string): Promise<RunningView> {
  const { scorer, model } = watch.station;
  const { journal, policy, roster } = trackerOf(watch, id);
  const { alarm, ended } = roster.cases.get(id) ?? {};
  const log = await logFromEvents(scorer.recordsOf(journal?.eventsOf(id) ?? []), { like: model.layout });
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
    alarm,
    ended,
    assessment: assessment && {
      ...assessment,
      threshold,
      verdict: assessment.score >= threshold ? "deviant" : "normal",
    },
  };
}
