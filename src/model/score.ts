import { range } from "../core/arrays.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted } from "../core/words.ts";
import { LogEncoder } from "../features/matrix.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { probability } from "./link.ts";
import { type Model, predictRows, readsInOrder } from "./model.ts";
import { type Uncertainty, uncertainty } from "./uncertainty.ts";

export interface ScoreOptions extends Reporter {
  readonly model: Model;
  /** Scores each case after each of its events, instead of once after the last. */
  readonly everyPrefix?: boolean;
  /** Adds the entropies of each score. */
  readonly uncertainty?: boolean;
}

export interface CaseScore {
  readonly case: string;
  /** The number of events seen. */
  readonly prefix: number;
  /** The probability that the case is, or will turn out, deviant. */
  readonly score: number;
  readonly verdict: "deviant" | "normal";
  readonly uncertainty?: Uncertainty;
}

/** Scores in the order of the log's cases. They are worked out as they are read, so memory stays flat. */
export interface Scores extends Iterable<CaseScore> {
  readonly notices: readonly string[];
}

const BATCH_EVENTS = 1 << 16;

export function score(log: EventLog, options: ScoreOptions): Scores {
  const { model, everyPrefix = false, onProgress } = options;
  const encoder = new LogEncoder(log, model.plan);
  const everyCase = range(log.caseIds.length);
  const lengths = everyCase.map((caseIndex) => caseLength(log, caseIndex));
  function* rows(): Generator<CaseScore> {
    for (let from = 0, to = 0; from < everyCase.length; from = to) {
      while (to < everyCase.length && log.caseStart[to] - log.caseStart[from] < BATCH_EVENTS) to++;
      const cases = everyCase.subarray(from, to);
      const matrix =
        everyPrefix || readsInOrder(model)
          ? encoder.prefixes(cases, lengths.subarray(from, to))
          : encoder.wholeCases(cases);
      const { margins, members } = predictRows(model, matrix);
      for (let at = 0; at < cases.length; at++) {
        const [first, end] = [matrix.caseStart[at], matrix.caseStart[at + 1]];
        for (let row = everyPrefix ? first : end - 1; row < end; row++) {
          // A model that reads in order has no row for an empty case, and so no evidence either way.
          const value = probability(model.link, row < first ? 0 : margins[row]);
          const scored: CaseScore = {
            case: log.caseIds[from + at],
            prefix: everyPrefix ? row - first + 1 : lengths[from + at],
            score: value,
            verdict: row >= first && value >= model.threshold ? "deviant" : "normal",
          };
          if (!options.uncertainty) yield scored;
          else
            yield {
              ...scored,
              uncertainty: uncertainty(value, members?.map((own) => probability(model.link, own[row])) ?? [value]),
            };
        }
      }
      onProgress?.({ task: "Scoring", done: to / everyCase.length });
    }
  }
  return { notices: [...encoder.notices, ...cautions(log, model, lengths, everyPrefix)], [Symbol.iterator]: rows };
}

function cautions(log: EventLog, model: Model, lengths: Int32Array, everyPrefix: boolean): string[] {
  const { prefixes = Infinity, plan, report } = model;
  const longer = lengths.filter((length) => length > prefixes).length;
  const known = new Set(plan.activities);
  const isUnseen = log.activity.texts.map((activity) => !known.has(activity));
  const unseen = log.activity.codes.reduce((count, code) => count + Number(isUnseen[code]), 0);
  return [
    !report.quality.betterThanChance && "This model did no better than chance in training. Do not rely on its scores.",
    everyPrefix && !model.prefixes && "This model knows finished cases only. For running ones, train with --prefixes.",
    longer > 0 &&
      `The model was trained on up to ${counted(prefixes, "event")}; ${counted(longer, "case has", "cases have")} more.`,
    unseen > log.time.length / 2 &&
      "Most events have activities that the model does not know. Check --activity-column.",
    model.layout.timeColumn &&
      !log.layout.timeColumn &&
      log.time.length > 0 &&
      "The model uses times, and this log has none.",
  ].filter((caution) => typeof caution === "string");
}
