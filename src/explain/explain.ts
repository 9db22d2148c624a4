import { InputError } from "../core/errors.ts";
import { type WithNotices, withNotices } from "../core/messages.ts";
import { counted, listed, nearest, quoted } from "../core/words.ts";
import type { Feature } from "../features/feature.ts";
import type { FeatureMatrix, LogEncoder } from "../features/rows/matrix.ts";
import { bareName, caseLength, type EventLog, offsetOf } from "../log/log.ts";
import { isoText } from "../log/offsets.ts";
import { shownName } from "../log/shown-name.ts";
import { logOdds, sigmoid } from "../model/calibration.ts";
import type { ChangeOptions } from "../model/changes/corrections.ts";
import { type Model, readsInOrder, verdictOf } from "../model/model.ts";
import { partialInWords, tooPartialFor } from "../model/partial-cases.ts";
import { cautions, checkedLog, encoderFor, lengthCautions, type ScoreOptions } from "../model/score.ts";
import { Explainer, type Method, type Reason, type Weighed } from "./explainer.ts";

export interface ExplainOptions extends ChangeOptions {
  readonly model: Model;
  /** `exact` for trees and linear models by default, and `lime` for networks. */
  readonly method?: Method;
  /** How many neighbours LIME draws. */
  readonly samples?: number;
  /** How many reasons to give. */
  readonly count?: number;
}

export interface ExplainedEvent {
  /** From 1. */
  readonly position: number;
  readonly activity: string;
  readonly time: string | null;
}

export interface Explanation extends WithNotices {
  readonly case: string;
  readonly prefix: number;
  readonly score: number;
  readonly verdict: "deviant" | "normal";
  readonly method: Method;
  /** How well LIME's linear model fits the model near this case, from 0 to 1. */
  readonly fit?: number;
  /** The log-odds of a normal case. With the contributions and `rest`, they add up to the log-odds of the score. */
  readonly baseline: number;
  readonly baselineScore: number;
  /** The strongest first, each with the events behind it. */
  readonly reasons: readonly (Reason & { readonly events: readonly ExplainedEvent[] })[];
  /** What all other features add. */
  readonly rest: number;
}

export function checkedCount(count = 8): number {
  if (Number.isInteger(count) && count >= 1) return count;
  throw new InputError(`--count must be a whole number from 1, not ${count}.`);
}

/** Why a case has its score, after `prefix` events or after all. The same case and model give the same answer. */
export function explain(
  given: EventLog,
  options: ExplainOptions & Pick<ScoreOptions, "closedBy"> & { readonly case: string; readonly prefix?: number },
): Explanation {
  const { model, method, samples } = options;
  const { log, notices } = checkedLog(given, options);
  const caseIndex = log.caseIds.indexOf(options.case);
  if (caseIndex < 0) {
    const near = listed(nearest(options.case, log.caseIds.slice(0, 50_000)));
    throw new InputError(
      `${log.name} has no case ${quoted(options.case)}. ${near ? `Ids are exact text, such as ${near}.` : "It is empty."}`,
    );
  }
  const length = caseLength(log, caseIndex);
  const { prefix = length } = options;
  if (prefix !== length && !(Number.isInteger(prefix) && prefix >= 1 && prefix < length)) {
    throw new InputError(
      `Case ${quoted(options.case)} has ${counted(length, "event")}. Give --prefix a number from 1 to that.`,
    );
  }
  const encoder = encoderFor(log, model);
  const explainer = new Explainer(model, encoder.encoder.features, method, samples);
  const open = tooPartialFor(model, log, options.closedBy);
  return {
    ...explainCase({ log, encoder, explainer, open }, caseIndex, prefix, checkedCount(options.count)),
    ...withNotices([
      ...(open?.[caseIndex] ? [partialInWords(1)] : []),
      ...encoder.notices,
      ...notices,
      ...cautions(model),
      ...lengthCautions(model, Int32Array.of(prefix), prefix < length),
    ]),
  };
}

/** A log and a model, ready to explain many cases. */
export interface Explaining {
  readonly log: EventLog;
  readonly encoder: LogEncoder;
  readonly explainer: Explainer;
  /** 1 for each case that is too partial for a verdict. */
  readonly open?: Uint8Array;
}

/** A reason that calls its column what the pages call it. */
export function reasonIn({ log, explainer }: Explaining, weighed: Weighed, feature: number): Reason {
  const reason = explainer.reason(weighed, feature);
  const { scope, attribute } = explainer.features[feature];
  if (scope !== "case" || attribute === undefined) return reason;
  return { ...reason, text: reason.text.replace(bareName(attribute), () => shownName(log, attribute)) };
}

export function explainCase(
  explaining: Explaining,
  caseIndex: number,
  prefix: number,
  count: number,
): Omit<Explanation, keyof WithNotices> {
  const { log, encoder, explainer, open } = explaining;
  const { model } = explainer;
  const weighed = explainer.weighCase(encoder, caseIndex, prefix);
  const steps = encoder.prefixes(Int32Array.of(caseIndex), Int32Array.of(prefix));
  const events = Array.from({ length: prefix }, (_, at): ExplainedEvent => {
    const event = log.caseStart[caseIndex] + at;
    return {
      position: at + 1,
      activity: log.activity.texts[log.activity.codes[event]],
      time: isoText(log.time[event], offsetOf(log, event)),
    };
  });
  const people = log.attributes.find(({ name }) => name === model.plan.resource);
  const personAt = ({ position }: ExplainedEvent): number =>
    people && !people.perCase ? people.codes[log.caseStart[caseIndex] + position - 1] : 0;
  const reasons = explainer.strongest(weighed, count).map((feature) => ({
    ...reasonIn(explaining, weighed, feature),
    events: weighed.values[feature]
      ? eventsBehind(steps, feature, explainer.features[feature], events, readsInOrder(model), personAt)
      : [],
  }));
  const { score, baseline, fit } = weighed;
  const total = fit === undefined ? weighed.contributions.reduce((sum, own) => sum + own, baseline) : logOdds(score);
  return {
    case: log.caseIds[caseIndex],
    prefix,
    score,
    verdict: verdictOf(model, score, !!open?.[caseIndex]),
    method: explainer.method,
    fit,
    baseline,
    baselineScore: sigmoid(baseline),
    reasons,
    rest: reasons.reduce((rest, { contribution }) => rest - contribution, total - baseline),
  };
}

/** The events that changed a feature, and for each the latest earlier events of the other activities that it involves. */
function eventsBehind(
  { rowStart, feature: changed, value }: FeatureMatrix,
  feature: number,
  { scope, attribute, involves = [] }: Feature,
  events: readonly ExplainedEvent[],
  everyTime: boolean,
  personAt: (event: ExplainedEvent) => number,
): ExplainedEvent[] {
  // What describes the whole case, or grows with every event, points nowhere in particular.
  if (scope === "case" || scope === "trace") return [];
  const setting = events.filter((_, row) => {
    const at = changed.subarray(rowStart[row], rowStart[row + 1]).indexOf(feature);
    return at >= 0 && value[rowStart[row] + at] !== 0;
  });
  const behind = new Set(scope === "latest" && !everyTime ? setting.slice(-1) : setting);
  const latest = new Map<string, ExplainedEvent>();
  const isLoop = involves.every((own) => own === involves[0]);
  // Activities that a column relates, such as two duties, count only in the hands of one person.
  const [first] = setting;
  const related =
    attribute !== undefined && first ? events.filter((event) => personAt(event) === personAt(first)) : events;
  for (const event of involves.length ? related : []) {
    for (const other of behind.has(event) ? involves : []) {
      const earlier = other !== event.activity || isLoop ? latest.get(other) : undefined;
      if (earlier) behind.add(earlier);
    }
    latest.set(event.activity, event);
  }
  return [...behind].sort((a, b) => a.position - b.position);
}
