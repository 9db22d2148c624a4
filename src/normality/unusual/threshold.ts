import { ranked } from "../../core/arrays.ts";
import { GRAVITY } from "../habits/habit.ts";
import { FLOW_VIEWS, FlowView } from "../sequences/views.ts";
import { marginsOf, Origin, type SurpriseRows } from "./surprise-rows.ts";
import { CLASSES, PER_VIEW } from "./surprises.ts";
import { BENDS, SEGMENTS, type Weights } from "./weights.ts";

/**
 * Even a log that shows no damage may hold the least share. A share above the most says that the log has few firm habits,
 * and then fewer cases are flagged instead of more.
 */
const SHARE = { least: 0.002, most: 0.18 };
/** Real damage never looks quite like the copies, so the fit finds too little of it. */
const UNSEEN = 1.15;
/**
 * A breach of full gravity is flagged by itself if no more than this share of the cases, and so many more, has one that
 * is nearly as surprising. In a small log, one scheme is a larger share.
 */
const RARE_BREACH = { share: 0.009, cases: 16, most: 0.04 };
/** A habit that is kept by 95% of the cases or more. */
const STRONG_FROM = 3;
/** Of a step, a person or a value that is out of place. */
const VIEW_GRAVITY = 0.75;
const MOST_ODDS = 9;

/** Sets the bias so that the threshold lies at even odds, and makes sure that one breach of a strong habit counts. */
export function settledWeights(
  rows: SurpriseRows,
  fitted: { readonly slopes: Float32Array; readonly share: number },
): Weights {
  const { slopes, share } = fitted;
  return { slopes, bias: -thresholdOf(marginsOf(rows, slopes), rows.origins, share), breachOdds: breachOdds(rows) };
}

/** The threshold with the best expected F1, if that `share` of the real cases is damaged as the copies are. */
function thresholdOf(margins: Float64Array, origins: readonly number[], share: number): number {
  const expected = UNSEEN * Math.max(SHARE.least, Math.min(share, SHARE.most ** 3 / share ** 2));
  const copies = origins.filter((origin) => origin === Origin.damaged).length;
  const order = ranked(margins);
  const candidates: { threshold: number; merit: number }[] = [];
  for (let [at, caught, flagged] = [0, 0, 0]; at + 1 < order.length && flagged <= expected; at++) {
    if (origins[order[at]] === Origin.damaged) caught += 1 / copies;
    else flagged += 1 / (order.length - copies);
    const [margin, next] = [margins[order[at]], margins[order[at + 1]]];
    if (margin > next) candidates.push({ threshold: (margin + next) / 2, merit: caught / (expected + flagged) });
  }
  const best = candidates.reduce((most, { merit }) => Math.max(most, merit), 0);
  const good = candidates.filter(({ merit }) => merit >= 0.99 * best);
  return good[good.length >> 1]?.threshold ?? (margins[order[0]] ?? 0) + 1;
}

/**
 * A scheme that has a harmless look-alike breaks one habit and shows nowhere else, which random damage seldom does.
 * So a breach also has odds of its own, by how few real cases have one of its class that is nearly as surprising.
 */
function breachOdds(rows: SurpriseRows): Float32Array {
  const reaching = new Float32Array(rows.surprises * SEGMENTS);
  let cases = 0;
  for (const [row, origin] of rows.origins.entries()) {
    if (origin === Origin.damaged) continue;
    cases++;
    for (let at = rows.starts[row]; at < rows.starts[row + 1]; at++)
      for (let reached = rows.segments[at], left = reached % SEGMENTS; left >= 0; left--) reaching[reached--]++;
  }
  const rareShare = Math.min(RARE_BREACH.most, RARE_BREACH.share + RARE_BREACH.cases / cases);
  return reaching.map((_, at) => {
    if (BENDS[at % SEGMENTS] < STRONG_FROM) return 0;
    const rare = rareShare * gravityOf(Math.floor(at / SEGMENTS));
    return Math.min(MOST_ODDS, ((rare * cases) / (reaching[at - 1] + 1)) ** 2);
  });
}

function gravityOf(surprise: number): number {
  // A new or a growing vendor is worth a line among the exceptions, and flags no case by itself.
  if (CLASSES[surprise] === "history") return 0;
  if (surprise < CLASSES.length) return GRAVITY[CLASSES[surprise]];
  const view = (surprise - CLASSES.length) / PER_VIEW;
  return view === FlowView.next || (view >= FLOW_VIEWS && (view - FLOW_VIEWS) % 2 === 0) ? VIEW_GRAVITY : 0;
}
