import { wholeCopies } from "../../core/arrays.ts";
import { countOf, Status } from "../../labels/labels.ts";
import type { Quality } from "../../model/report.ts";
import type { CaseSample } from "../cases/training-set.ts";
import { marginsWhere, ranking } from "./ranking.ts";

const LEAST_NORMALS = 10;

/** Normal cases that were picked are the model's own worst mistakes, and no fair test of it. */
export function againstPool(status: Int8Array, pickedNormals = 0): boolean {
  const normals = countOf(status, Status.normal);
  return (
    normals - pickedNormals < Math.max(LEAST_NORMALS, countOf(status, Status.deviant) / 2) &&
    countOf(status, Status.unlabelled) > normals
  );
}

export function assess(
  margins: Float32Array,
  caseStart: Int32Array,
  { status, picks, caseWeight }: CaseSample,
  isFlagged: (margin: number) => boolean,
): Omit<Quality, "betterThanChance"> {
  const withPool = againstPool(status, picks?.normal);
  const copies = caseWeight && wholeCopies(caseWeight);
  const { overChance: _, ...area } = ranking(margins, caseStart, status, withPool, copies);
  const flaggedAmong = (passes: (status: number) => boolean) => {
    const rows = marginsWhere(margins, caseStart, status, passes, copies).margins;
    return { rows: rows.length, flagged: rows.reduce((count, margin) => count + Number(isFlagged(margin)), 0) };
  };
  const deviant = flaggedAmong((label) => label === Status.deviant);
  const other = flaggedAmong((label) => label === Status.normal || (withPool && label === Status.unlabelled));
  const quality = {
    ...area,
    recall: deviant.flagged / deviant.rows,
    othersFlagged: other.flagged / other.rows,
  };
  if (withPool) return { ...quality, against: "unlabelled" };
  return {
    ...quality,
    against: "normal",
    precision: deviant.flagged / (deviant.flagged + other.flagged) || 0,
    f1: (2 * deviant.flagged) / (deviant.rows + deviant.flagged + other.flagged),
    trivialF1: (2 * deviant.rows) / (2 * deviant.rows + other.rows),
  };
}
