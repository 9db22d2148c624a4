import { wholeCopies } from "../core/arrays.ts";
import { countOf, Status } from "../labels/labels.ts";
import { marginsWhere, type Ranking, ranking } from "./ranking.ts";
import type { CaseSample } from "./training-set.ts";

/** How the model does on training cases that were held out from the fit that scored them. */
export interface Quality extends Omit<Ranking, "overChance"> {
  /** What the known deviants are compared with. Unlabelled cases hide deviants, so they understate the quality. */
  readonly against: "normal" | "unlabelled";
  readonly betterThanChance: boolean;
  /** The share of the known deviants that is flagged, and of the cases that they are compared with. */
  readonly recall: number;
  readonly othersFlagged: number;
  /** Only against normal cases. `trivialF1` is what flagging everything would reach. */
  readonly precision?: number;
  readonly f1?: number;
  readonly trivialF1?: number;
}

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
  const deviant = flaggedAmong((own) => own === Status.deviant);
  const other = flaggedAmong((own) => own === Status.normal || (withPool && own === Status.unlabelled));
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
