import type { ContextSettings } from "../../context/settings.ts";
import { spread } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { fitPlainPlan } from "../../features/fit-plan.ts";
import { Phase } from "../../log/lifecycle.ts";
import type { EventLog } from "../../log/log.ts";
import { findHabits } from "../habits/find-habits.ts";
import { Lacks, type SampledCase, sampledCases } from "../habits/sampled-cases.ts";
import { CaseShare } from "../sequences/case-share.ts";
import { pruned } from "../sequences/count-tree.ts";
import { columnsWithTurnover } from "../sequences/turnover.ts";
import { LEAST_SHARED } from "../sequences/view-counts.ts";
import type { Scope } from "./case-walker.ts";
import { type Counts, CountTotals } from "./counting.ts";
import { damager } from "./damage.ts";
import { fitWeights } from "./fit-weights.ts";
import { Origin, SurpriseRows } from "./surprise-rows.ts";
import { Surprises, type Usage } from "./surprises.ts";
import { settledWeights } from "./threshold.ts";
import { type Normality, Unusualness } from "./unusualness.ts";

export interface FittedNormality {
  readonly normality: Normality;
  /** The log-odds of a sample of the cases, and of the damaged copies. */
  readonly real: Float32Array;
  readonly damaged: Float32Array;
}

/** Counts all cases of a log, in parts that come in the order of the cases. */
export type LogCounter = (log: EventLog, scope: Scope, lacks: Uint8Array) => AsyncIterable<Counts>;

export interface NormalityChoices {
  /** The ends that each case lacks. */
  readonly lacks: Uint8Array;
  /** Whether the cases to score will still run. */
  readonly isEarly: boolean;
  readonly leaveOut: readonly string[];
  readonly context?: ContextSettings;
  readonly random: Random;
  readonly count: LogCounter;
}

/** Habits are found in a sample of at most this size, and weights learnt from fewer. */
const SAMPLE = { cases: 10_000, events: 70_000 };
const WEIGHED = { cases: 3500, events: 24_000 };
/** A small log is damaged several times over. */
const MOST_COPIES = 3;
/** A scheme repeats itself, in up to this share of the cases. */
const MOST_COMPANY = 0.003;

const fitting = (log: EventLog, { cases, events }: typeof SAMPLE): number =>
  Math.max(1, Math.min(cases, Math.floor((events * log.caseIds.length) / Math.max(1, log.time.length))));

async function fitUsage(
  log: EventLog,
  { lacks, leaveOut, context, count }: NormalityChoices,
): Promise<{ usage: Usage; sample: SampledCase[] }> {
  const plan = fitPlainPlan(log, leaveOut, context);
  const phase = !log.phase || log.phase.includes(Phase.complete) ? Phase.complete : (log.phase[0] ?? Phase.complete);
  const cases = spread(log.caseIds.length, fitting(log, SAMPLE));
  const sample = sampledCases(log, { plan, phase }, cases, lacks);
  const scope = { plan, phase, turnover: columnsWithTurnover(sample, plan), habits: findHabits(sample, plan) };
  const totals = new CountTotals(scope);
  for await (const counts of count(log, scope, lacks)) totals.add(counts);
  return { usage: { ...scope, ...totals.finish() }, sample };
}

export async function fitNormality(log: EventLog, choices: NormalityChoices): Promise<FittedNormality> {
  const { usage, sample } = await fitUsage(log, choices);
  const { alone, inCompany } = realAndDamaged(log, usage, sample, choices);
  // Weights for one-off damage rank best, and those for damage that repeats itself tell how much of it there is.
  const forAlone = fitWeights(alone);
  const forCompany = fitWeights(inCompany, forAlone.slopes);
  const slopes = forAlone.slopes.map((slope, at) => (slope + forCompany.slopes[at]) / 2);
  const counts = pruned(usage.counts, LEAST_SHARED);
  const normality = { ...usage, counts, ...settledWeights(inCompany, { slopes, share: forCompany.share }) };
  const unusualness = new Unusualness(normality);
  const marginsFrom = (origin: number): Float32Array =>
    Float32Array.from(
      alone.values.filter((_, row) => alone.origins[row] === origin),
      (values) => unusualness.marginOf(values),
    );
  return { normality, real: marginsFrom(Origin.real), damaged: marginsFrom(Origin.damaged) };
}

/** The surprises of real cases and of damaged copies: as the only ones of their kind, and as if others shared the damage. */
function realAndDamaged(
  log: EventLog,
  usage: Usage,
  sample: readonly SampledCase[],
  { isEarly, random }: NormalityChoices,
): Record<"alone" | "inCompany", SurpriseRows> {
  const share = new CaseShare();
  const surprises = new Surprises(usage, share);
  const [alone, inCompany] = [new SurpriseRows(surprises.count), new SurpriseRows(surprises.count)];
  const addRow = ({ steps, lacks }: SampledCase, origin: number, ...to: SurpriseRows[]): void => {
    surprises.walker.walkSampled({ steps, lacks: isEarly ? lacks | Lacks.end : lacks });
    for (const rows of to) rows.add(surprises.current(), origin);
  };
  const wanted = fitting(log, WEIGHED);
  const real = spread(sample.length, wanted);
  const damage = damager(sample, usage.plan, random);
  for (const at of real) {
    share.openCase();
    addRow(sample[at], Origin.real, alone, inCompany);
    for (let copy = 0; copy < Math.min(MOST_COPIES, Math.floor(wanted / real.length)); copy++) {
      const damaged = damage(sample[at]);
      if (!damaged) continue;
      share.openCopy(0);
      addRow(damaged, Origin.damaged, alone);
      share.openCopy((1 + MOST_COMPANY * log.caseIds.length) ** random.uniform());
      addRow(damaged, Origin.damaged, inCompany);
    }
  }
  return { alone, inCompany };
}
