import { gathered, range, sum } from "../../core/arrays.ts";
import { type Message, message, withNotices } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import { counted } from "../../core/words.ts";
import { stageOf } from "../../explain/overview.ts";
import { matchLabels, Status } from "../../labels/labels.ts";
import { caseLength } from "../../log/log.ts";
import type { Model } from "../../model/model.ts";
import { trainingCaveats } from "../../training/caveats.ts";
import { qualityInWords } from "../../training/describe.ts";
import type { Current } from "../retraining/retrainer.ts";
import type { ReviewService } from "../review-service.ts";
import type { Insights, MeasuredRound } from "../schemas.ts";
import { adviceFor, WINDOW } from "./advice.ts";
import { type Draw, deviantsLeft } from "./deviants-left.ts";
import { processMap } from "./process-map.ts";

const MOST_POINTS = 400;
const REASONS = 8;
/** Fewer random answers than this say next to nothing. */
const LEAST_DRAWS = 3;

const stages = new WeakMap<Current, ReturnType<typeof stageOf>>();

export async function insightsOf(service: ReviewService): Promise<Insights> {
  const { log, places, retrainer } = service.neededLog();
  const { current } = retrainer;
  const { status } = matchLabels(
    log,
    service.decisionLog.labels().filter((label) => places.has(label.case)),
  );
  const everyCase = range(status.length);
  const pool = everyCase.filter((at) => status[at] === Status.unlabelled);
  const reviews = service.decisionLog.reviews();
  const ofThisLog = reviews.filter(({ entry }) => places.has(entry.case));

  // A draw from an earlier log says nothing about the cases that came later.
  const isDraw = ({ entry }: (typeof reviews)[number]): boolean =>
    entry.source === "random" && service.store.isCurrent(entry.edition);
  const draws: Draw[] = [];
  let foundSince = 0;
  for (const [since, review] of ofThisLog.toReversed().entries()) {
    foundSince += Number(review.deviant);
    if (isDraw(review)) draws.push({ deviant: review.deviant, pool: pool.length + since + 1, foundSince });
  }
  // A score that says only how unusual a case is gives no chance that it is deviant.
  const unusualOnly = (current && !current.model.parts.length) || undefined;
  const trusted = !unusualOnly && current?.model.report.quality.betterThanChance ? current : undefined;
  const left = draws.length >= LEAST_DRAWS || !pool.length ? deviantsLeft(pool.length, draws) : undefined;
  const best = trusted?.ranking.filter((at) => status[at] === Status.unlabelled).subarray(0, WINDOW);
  const recent = ofThisLog
    .filter(({ entry }) => entry.source === "find" && service.store.isCurrent(entry.edition))
    .slice(-WINDOW);
  const flagged = ofThisLog.filter((review) => isDraw(review) && review.entry.verdict === "deviant");

  let found = 0;
  const progress = [{ deviant: false }, ...reviews].map(({ deviant }, at) => {
    found += Number(deviant);
    return { reviews: at, found };
  });
  const group = (deviant: boolean): Int32Array => {
    const isDeviant = (at: number): boolean =>
      status[at] === Status.unlabelled
        ? !!trusted && trusted.scores[at] >= trusted.model.threshold
        : status[at] === Status.deviant;
    return everyCase.filter((at) => isDeviant(at) === deviant);
  };
  const stage =
    current &&
    once(stages, current, () => {
      const seen = everyCase.map((at) => caseLength(log, at));
      return stageOf(current.explaining, { cases: everyCase, seen, scores: current.scores }, REASONS);
    });
  const report = withNotices(current ? reportOn(current.model) : retrainer.caveats);
  return {
    progress: thinned(progress),
    randomRate: left && (foundSince + left.estimate) / (pool.length + ofThisLog.length || 1),
    slice: {
      cases: draws.length,
      deviant: draws.filter(({ deviant }) => deviant).length,
      caught: flagged.filter(({ deviant }) => deviant).length,
    },
    left,
    advice: adviceFor({
      pool: pool.length,
      recent: recent.map(({ deviant }) => deviant),
      expected: trusted && best && sum(gathered(trusted.scores, best)),
      unusualOnly,
      left,
    }),
    rounds: thinned(service.store.rounds.filter((round): round is MeasuredRound => round.auc !== undefined)),
    unusualOnly,
    report: [...report.notices],
    codedReport: report.codedNotices,
    towards: [...(stage?.towards ?? [])],
    away: [...(stage?.away ?? [])],
    explained: stage?.explained ?? { towards: 0, away: 0 },
    map: await processMap(log, { deviant: group(true), normal: group(false) }),
  };
}

function reportOn(model: Model): Message[] {
  const learnt = `The model has learnt what is usual in this log (${counted(model.report.habits ?? 0, "habit")}), and scores how unusual a case is.`;
  const quality = model.parts.length ? qualityInWords(model) : [learnt];
  return [...quality.map((text) => message("model-quality", text)), ...trainingCaveats(model)];
}

/** Evenly spread items, with the first and the last. */
function thinned<Item>(items: readonly Item[]): Item[] {
  const step = Math.ceil(items.length / MOST_POINTS);
  return items.filter((_, at) => at % step === 0 || at === items.length - 1);
}
