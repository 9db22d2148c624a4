import { spread } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { fitPlainPlan } from "../../features/fit-plan.ts";
import { Phase } from "../../log/lifecycle.ts";
import type { EventLog } from "../../log/log.ts";
import { findHabits } from "../habits/find-habits.ts";
import { Lacks, type SampledCase, sampledCases } from "../habits/sampled-cases.ts";
import { CountTree } from "../sequences/count-tree.ts";
import { CaseShare, LEAST_SHARED } from "../sequences/view-counts.ts";
import type { Scope } from "./case-walker.ts";
import { type Counts, CountTotals } from "./counting.ts";
import { damager } from "./damage.ts";
import { fitWeights } from "./fit-weights.ts";
import { Origin, SurpriseRows } from "./surprise-rows.ts";
import { Surprises, type Usage } from "./surprises.ts";
import { settledWeights } from "./threshold.ts";
import { T } from "./tune.ts";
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
  readonly random: Random;
  readonly count: LogCounter;
}

/** Habits are found in a sample of at most this size, and weights learnt from fewer. */
const SAMPLE = { cases: 10_000, events: 120_000 };
const WEIGHED = { cases: T.copies, events: 15 * T.copies };
/** A scheme repeats itself. So some damaged copies are judged as if up to this share of the cases had the same damage. */
const COMPANY = { none: T.alone ?? 0.35, most: T.most ?? 0.003 };

const fitting = (log: EventLog, { cases, events }: typeof SAMPLE): number =>
  Math.max(1, Math.min(cases, Math.floor((events * log.caseIds.length) / Math.max(1, log.time.length))));

async function fitUsage(
  log: EventLog,
  { lacks, leaveOut, count }: Pick<NormalityChoices, "lacks" | "leaveOut" | "count">,
): Promise<{ usage: Usage; sample: SampledCase[] }> {
  const plan = fitPlainPlan(log, leaveOut);
  const phase = !log.phase || log.phase.includes(Phase.complete) ? Phase.complete : (log.phase[0] ?? Phase.complete);
  const cases = spread(log.caseIds.length, fitting(log, SAMPLE));
  const sample = sampledCases(log, { plan, phase }, cases, lacks);
  const scope = { plan, phase, habits: findHabits(sample, plan) };
  const totals = new CountTotals(scope);
  for await (const counts of count(log, scope, lacks)) totals.add(counts);
  return { usage: { plan, phase, ...totals.finish() }, sample };
}

export async function fitNormality(log: EventLog, choices: NormalityChoices): Promise<FittedNormality> {
  const { isEarly, random } = choices;
  const { usage, sample } = await fitUsage(log, choices);
  const share = new CaseShare();
  const surprises = new Surprises(usage, share);
  const rows = new SurpriseRows(surprises.count);
  const addRow = ({ steps, lacks }: SampledCase, origin: number): void => {
    surprises.walker.walkSampled({ steps, lacks: isEarly ? lacks | Lacks.end : lacks });
    rows.add(surprises.current(), origin);
  };
  const wanted = fitting(log, WEIGHED);
  const real = spread(sample.length, wanted);
  const damage = damager(sample, usage.plan, random);
  for (const at of real) {
    share.openCase();
    addRow(sample[at], Origin.real);
    share.isNoting = false;
    // A small log is damaged several times over.
    for (let copy = 0; copy < Math.min(10, Math.floor(wanted / real.length)); copy++) {
      const damaged = damage(sample[at]);
      share.company = random.chance(COMPANY.none) ? 0 : (1 + COMPANY.most * log.caseIds.length) ** random.uniform();
      if (damaged) addRow(damaged, Origin.damaged);
    }
  }
  const counts = new CountTree().add(usage.counts).stored(LEAST_SHARED);
  const normality = { ...usage, counts, ...settledWeights(rows, fitWeights(rows)) };
  const unusualness = new Unusualness(normality);
  const marginsWhere = (isDamaged: boolean): Float32Array =>
    Float32Array.from(
      rows.values.filter((_, row) => (rows.origins[row] === Origin.damaged) === isDamaged),
      (values) => unusualness.marginOf(values),
    );
  return { normality, real: marginsWhere(false), damaged: marginsWhere(true) };
}
