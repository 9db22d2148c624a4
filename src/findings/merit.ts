import { sum } from "../core/arrays.ts";
import { logOdds } from "../model/calibration.ts";
import { beliefFrom, priorOf } from "../normality/exceptions/belief.ts";
import type { Finding } from "./finding.ts";

/** What raises or lowers a finding, on the scale of the merit of exceptions. */
const BONUS = {
  concentration: 0.4,
  money: 0.4,
  control: 3,
  confirmed: 5,
  new: 1.5,
  continuing: 0,
  stopped: -2,
  accepted: -100,
};
const MOST_BY_ANSWERS = 6;
/** A clear finding has this merit. One of a grave kind needs less, if only this share of the cases, or a few, break it. */
const CLEAR = { merit: 3, meritIfGrave: 1, share: 0.01, cases: 15 };
const GRAVE_KINDS = ["missing step", "order", "repetition", "duties"];

/** How much a finding deserves an hour, from the merit of its exception and the mean amount of a case in the log. */
export function meritOf(
  finding: Finding,
  ofException: number,
  usualAmount: number,
): { merit: number; isClear: boolean } {
  const { cases, population, kind, source, problem, money, concentrations, answers, conclusion, change } = finding;
  if (!cases.length) return { merit: problem ? -1000 : -2000, isClear: false };
  const dearness = Math.log((money?.total ?? 0) / cases.length / usualAmount) / 2;
  const inLog =
    ofException +
    BONUS.concentration * Number(concentrations.length > 0) +
    BONUS.money * within(1, dearness || 0) +
    (source === "control" ? BONUS.control : 0);
  const prior = priorOf(ofException);
  const byAnswers = logOdds(beliefFrom(answers.deviant, answers.normal, prior, 0.02).scheme) - logOdds(prior);
  const moves = [
    within(MOST_BY_ANSWERS, byAnswers),
    conclusion ? BONUS[conclusion.decision] : change ? BONUS[change.status] : 0,
  ];
  const isGrave = GRAVE_KINDS.includes(kind) && cases.length <= Math.max(CLEAR.cases, CLEAR.share * population);
  // A finding that has stopped, or whose cases prove normal, moves down the list but stays on it to say so.
  const atBest = inLog + sum(moves.filter((move) => move > 0));
  return { merit: inLog + sum(moves), isClear: atBest >= (isGrave ? CLEAR.meritIfGrave : CLEAR.merit) };
}

const within = (limit: number, value: number): number => Math.max(-limit, Math.min(limit, value));
