import type { Random } from "../../core/random.ts";
import { USUAL_FAMILIES } from "../../features/registry.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";
import type { JobRunner } from "../../learners/registry.ts";
import { trainingRows } from "../columns/rows.ts";
import { type PseudoLabels, teach, teacherJobs } from "../labelling/teacher.ts";
import type { Prepared } from "./prepare.ts";

/** What a teacher concludes about the unlabelled cases. Nothing if there are none, or nothing is asked of it. */
export async function pseudoLabel(
  prepared: Prepared,
  random: Random,
  run: JobRunner,
): Promise<PseudoLabels | undefined> {
  const { set, folds, given } = prepared;
  const rounds = roundsFor(prepared);
  if (!rounds) return undefined;
  // A whole trace shows how long its case took, so slow cases need no more weight.
  return teach(wholeTraces(prepared), rounds, { sample: { ...set, caseWeight: undefined }, folds, random, run, given });
}

export function pseudoLabelEffort(prepared: Prepared): { jobs: number; each: number } {
  return { jobs: teacherJobs(prepared.folds, roundsFor(prepared)), each: 1 };
}

function roundsFor({ counts, strategy: { learnsFromTeacher }, given, options }: Prepared): number {
  if (!counts.unlabelled || (given && !learnsFromTeacher)) return 0;
  // A model for finished cases reads whole traces itself, so it is its teacher's second round.
  return options.prefixes && learnsFromTeacher ? 2 : 1;
}

function wholeTraces({ method, options, rows, set, columns, unlinked }: Prepared): FeatureMatrix {
  const isReusable = method.isBagged && !options.prefixes && !method.learner.readsInOrder && !rows.learntFromLabels;
  if (isReusable) return rows.matrix;
  const families = method.isBagged ? method.families : USUAL_FAMILIES;
  return trainingRows(set, { families, ...columns.ofWholeTraces, unlinked, asPrefixes: false }).matrix;
}
