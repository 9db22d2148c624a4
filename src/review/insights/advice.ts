import { counted, thousands } from "../../core/words.ts";
import type { Insights } from "../schemas.ts";
import type { Range } from "./deviants-left.ts";

export const WINDOW = 20;
/** The share of deviants among the cases left below which reviewing them is not worth the while. */
const RARE = 1 / WINDOW;

export interface Outlook {
  readonly pool: number;
  /** Whether each of the latest `WINDOW` cases picked for finding was deviant. */
  readonly recent: readonly boolean[];
  /** The deviants that the model expects among the next `WINDOW` picks; left out without a model to rely on. */
  readonly expected?: number;
  /** No label has shaped the model. */
  readonly unusualOnly?: boolean;
  readonly left?: Range;
}

/** Stopping takes a dry run of picks, and random checks that agree. The model's word alone is never enough. */
export function adviceFor({ pool, recent, expected, unusualOnly, left }: Outlook): Insights["advice"] {
  if (!pool) return { headline: "Done", text: "Every case in the log has a label." };
  if (expected === undefined) {
    const cause = unusualOnly ? "The scores say only what is unusual" : "No model is clearly better than chance yet";
    const text = `${cause}, so nothing says when to stop. Label more cases.`;
    return { headline: "Too early to say", text };
  }
  const hits = recent.filter(Boolean).length;
  const past = recent.length
    ? `The last ${counted(recent.length, "pick")} in Find mode held ${counted(hits, "deviant")}. `
    : "";
  const next = `The model expects ${expected < 0.5 ? "none" : `about ${thousands(expected)}`} in the next ${Math.min(WINDOW, pool)}.`;
  if (recent.length < WINDOW || hits >= 3 || expected >= 4) return { headline: "Keep going", text: past + next };
  if (hits)
    return {
      headline: "Finds are getting rare",
      text: `${past}${next} Go on if one more find is worth 10 to 20 reviews.`,
    };
  if (left?.low) {
    const rest = `Yet the random checks show that deviants are left which the model does not see: at least ${thousands(left.low)}.`;
    return { headline: "Keep going", text: `${past}${next} ${rest}` };
  }
  const high = left?.high ?? pool;
  if (high <= RARE * pool) {
    const rest = `The random checks leave room for ${thousands(high)} more, which is at most one in ${WINDOW} of the cases left.`;
    return { headline: "A good place to stop", text: `${past}${next} ${rest}` };
  }
  const rest = `Up to ${thousands(high)} of other kinds may be left. Only random checks can narrow that, so every second case is now one.`;
  return { headline: "Check more at random", text: `${past}${next} ${rest}` };
}
