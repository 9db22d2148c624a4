import { isFlagKind } from "../context/flags.ts";
import { range, ranked } from "../core/arrays.ts";
import { type WithNotices, withNotices } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { Random } from "../core/random.ts";
import type { Reporter } from "../core/reporter.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { encoderFor } from "../model/model-encoder.ts";
import { cautions, checkedLog, scoreCases } from "../model/score.ts";
import type { Evidence } from "../normality/evidence.ts";
import { checkedCount, type Explaining, type ExplainOptions } from "./explain.ts";
import { Explainer, type Method, type Weighed } from "./explainer.ts";
import { type Reason, reasonOf } from "./reason.ts";

export interface GlobalReason extends Reason {
  /** The share of the cases in which it is among the strongest reasons. `contribution` is its mean over all of them. */
  readonly share: number;
}

export interface Stage {
  /** The number of events seen; left out for finished cases. */
  readonly prefix?: number;
  /** What raises the scores of the most suspect cases, and what lowers those of cases drawn at random. */
  readonly towards: readonly GlobalReason[];
  readonly away: readonly GlobalReason[];
  /** How many cases were drawn for each list. */
  readonly explained: { readonly towards: number; readonly away: number };
}

export interface Overview extends WithNotices {
  readonly method: Method;
  /** One for a model of finished cases, and one for each of a few prefix lengths for an early model. */
  readonly stages: readonly Stage[];
}

/** How many cases of each group are explained. LIME is slower, and gets fewer neighbours for each too. */
const EXPLAINED = { exact: 200, lime: 25 };
const LIME_SAMPLES = 1000;
const STAGES = 4;
const STRONG = 5;

/** What a model goes by on a log as a whole. */
export function overview(given: EventLog, options: ExplainOptions & Reporter): Overview {
  const { model, method, samples = LIME_SAMPLES, onProgress } = options;
  const { log, notices } = checkedLog(given, options);
  const encoder = encoderFor(log, model);
  const explainer = new Explainer(model, encoder.encoder.features, method, samples);
  const count = checkedCount(options.count);
  const { prefixes } = model;
  const lengths = prefixes
    ? [...new Set([1, ...range(STAGES).map((at) => Math.ceil(((at + 1) * prefixes) / STAGES))])]
    : [undefined];
  const stages = lengths.flatMap((prefix, stage): Stage[] => {
    onProgress?.({ task: "Explaining", done: stage / lengths.length });
    const cases = range(log.caseIds.length).filter((caseIndex) => caseLength(log, caseIndex) >= (prefix ?? 1));
    if (!cases.length) return [];
    const seen = cases.map((caseIndex) => prefix ?? caseLength(log, caseIndex));
    const scores = scoreCases(encoder, model, cases, seen);
    return [{ prefix, ...stageOf({ log, encoder, explainer }, { cases, seen, scores }, count) }];
  });
  return { method: explainer.method, stages, ...withNotices([...encoder.notices, ...notices, ...cautions(model)]) };
}

/** For cases that have these `scores` after `seen` events. */
export function stageOf(
  { encoder, explainer }: Explaining,
  { cases, seen, scores }: { cases: Int32Array; seen: Int32Array; scores: Float64Array },
  count: number,
): Stage {
  const { threshold, seed } = explainer.model;
  const most = EXPLAINED[explainer.method];
  const flagged = scores.filter((score) => score >= threshold).length;
  const random = new Random(seed);
  // A draw from all that is flagged, since the very top often shows only one kind of deviance.
  const suspects = ranked(scores).subarray(0, Math.max(flagged, Math.min(most, Math.ceil(cases.length / 50))));
  const weighed = (group: Int32Array): Weighed[] =>
    Array.from(random.shuffle(group).subarray(0, most), (at) => explainer.weighCase(encoder, cases[at], seen[at]));
  return {
    towards: summarise(explainer, weighed(suspects), 1, count),
    away: summarise(explainer, weighed(range(cases.length)), -1, count),
    explained: { towards: Math.min(most, suspects.length), away: Math.min(most, cases.length) },
  };
}

/** The features that push most in one direction, each worded by the middle one of the cases in which it is strong. */
function summarise(explainer: Explainer, cases: readonly Weighed[], direction: 1 | -1, count: number): GlobalReason[] {
  const strongIn = new Map<number | string, Evidence[]>();
  for (const weighed of cases) {
    const pushing = explainer
      .strongest(weighed, 4 * STRONG)
      .filter((feature) => direction * weighed.contributions[feature] > 0);
    for (const feature of pushing.slice(0, STRONG)) {
      const evidence = explainer.evidence(weighed, feature);
      once(strongIn, evidence.breach ? evidence.key.name : feature, (): Evidence[] => []).push(evidence);
    }
  }
  return Array.from(strongIn.values(), (found): GlobalReason => {
    const { gap: _, ...middle } = found.sort((a, b) => a.value - b.value)[found.length >> 1];
    // What one case shares with others does not describe them all.
    const general = isFlagKind(middle.key.measure) ? { ...middle, breach: undefined, relatedCases: [] } : middle;
    const contribution = found.reduce((total, { weight }) => total + weight, 0) / cases.length;
    return { ...reasonOf(general), contribution, share: found.length / cases.length };
  })
    .sort((a, b) => direction * (b.contribution - a.contribution))
    .slice(0, count);
}
