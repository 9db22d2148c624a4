import { InputError } from "../core/errors.ts";
import { option, said, type WithNotices, withNotices } from "../core/messages.ts";
import { counted, listed, nearest, quoted } from "../core/words.ts";
import { caseLength, type EventLog, offsetOf } from "../log/log.ts";
import { isoText } from "../log/offsets.ts";
import { logOdds, sigmoid } from "../model/calibration.ts";
import type { ChangeOptions } from "../model/changes/corrections.ts";
import { type Model, verdictOf } from "../model/model.ts";
import { encoderFor, type ModelEncoder } from "../model/model-encoder.ts";
import { partialInWords, tooPartialFor } from "../model/partial-cases.ts";
import { cautions, checkedLog, lengthCautions, type ScoreOptions } from "../model/score.ts";
import { type Trace, withEvents } from "../normality/evidence-events.ts";
import { Explainer, type Method } from "./explainer.ts";
import { type Reason, reasonOf } from "./reason.ts";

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
  throw new InputError("not-whole", said`${option("count")} must be a whole number from 1, not ${count}.`, {
    option: "count",
    value: count,
    least: 1,
  });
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
    const similar = nearest(options.case, log.caseIds.slice(0, 50_000));
    const near = listed(similar);
    throw new InputError(
      "unknown-case",
      `${log.name} has no case ${quoted(options.case)}. ${near ? `Ids are exact text, such as ${near}.` : "It is empty."}`,
      { file: log.name, case: options.case, similar },
    );
  }
  const length = caseLength(log, caseIndex);
  const { prefix = length } = options;
  if (prefix !== length && !(Number.isInteger(prefix) && prefix >= 1 && prefix < length)) {
    throw new InputError(
      "prefix-out-of-range",
      said`Case ${quoted(options.case)} has ${counted(length, "event")}. Give ${option("prefix")} a number from 1 to that.`,
      { case: options.case, prefix, events: length },
    );
  }
  const encoder = encoderFor(log, model, options);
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
  readonly encoder: ModelEncoder;
  readonly explainer: Explainer;
  /** 1 for each case that is too partial for a verdict. */
  readonly open?: Uint8Array;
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
  const first = log.caseStart[caseIndex];
  const activities = Array.from(log.activity.codes.subarray(first, first + prefix), (code) => log.activity.texts[code]);
  // Only the events behind a reason are spelled out, since a case may have very many.
  const eventAt = (position: number): ExplainedEvent => {
    const event = first + position - 1;
    return { position, activity: activities[position - 1], time: isoText(log.time[event], offsetOf(log, event)) };
  };
  const people = log.attributes.find(({ name }) => name === model.plan.resource);
  const trace: Trace = {
    prefixes: encoder.prefixes(Int32Array.of(caseIndex), Int32Array.of(prefix)),
    features: explainer.features,
    activities,
    people: people && !people.perCase ? people.codes.subarray(first, first + prefix) : new Int32Array(prefix),
  };
  const reasons = explainer.strongest(weighed, count).map((feature) => {
    const found = explainer.evidence(weighed, feature);
    const evidence = found.breach ? found : withEvents(found, feature, trace);
    return { ...reasonOf(evidence), events: evidence.events.map(eventAt) };
  });
  const { score, baseline, fit } = weighed;
  const total = fit === undefined ? weighed.contributions.reduce((sum, part) => sum + part, baseline) : logOdds(score);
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
