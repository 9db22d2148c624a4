import { type Markers, markersOf, Side } from "./markers.ts";
import { blankTest, type ShownValues, tallyOf } from "./shown-values.ts";
import { firstOfAny, type Occurrences, type Traces } from "./traces.ts";

const COINCIDENCE = Math.log(1e-6);
/** An honest column that predicts well still misses more of the cases than this, on one side or the other. */
const EXACT = 0.005;
/** A field that a step fills in may, in so many cases, be filled without the step or empty in spite of it. */
const LOOSE = { filled: 0.03, empty: 0.15 };
/** If the step fills it only at times, at least this share of the empty cases must lack the step. */
const LEAST_CONTRAST = 0.25;
const MOST_STATES = 8;
/** A column must be ahead of the activity in at least this share of the cases that have both. */
const LEAST_AHEAD = 0.2;

/** The activities whose coming a column gives away, if any. */
export function foretoldBy(traces: Traces, shown: ShownValues): readonly Occurrences[] | undefined {
  const tally = tallyOf(shown);
  const isBlank = blankTest(shown.attribute);
  const markersFor = (isInside: (code: number) => boolean, most?: number): Markers => {
    const sides = Uint8Array.from(shown.codes, (code, at) =>
      shown.positions[at] ? (isInside(code) ? Side.inside : Side.outside) : Side.aside,
    );
    return markersOf(traces, sides, most);
  };
  const filled = tally.filter(([code]) => !isBlank(code));
  const byFilling = (): readonly Occurrences[] | undefined => {
    if (filled.length === tally.length) return undefined;
    const markers = markersFor((code) => !isBlank(code));
    // With one value it is a checkbox, which people tick because of what they mean to do.
    return (filled.length > 1 ? fillsIn(markers) : coincides(markers)) ? markers.activities : undefined;
  };
  // Any value can be a placeholder, such as -1 or "open", but only an exact match shows that it is one.
  const byPlaceholder = (): readonly Occurrences[] | undefined => {
    if (tally.length <= MOST_STATES || tally[0][1] < 2 * tally[1][1]) return undefined;
    const markers = markersFor((code) => code !== tally[0][0] && !isBlank(code));
    return coincides(markers) ? markers.activities : undefined;
  };
  // A status such as approved, rejected or open: every value but one has its activity.
  const byState = (): readonly Occurrences[] | undefined => {
    if (tally.length > MOST_STATES) return undefined;
    const states = filled.map(([state]) => markersFor((code) => code === state, 2));
    const marked = states.filter(coincides);
    const unmarked = states.filter((markers) => !coincides(markers) && markers.inside >= 5).length;
    const isWhole = marked.length && unmarked <= (filled.length === tally.length ? 1 : 0);
    return isWhole ? [...new Set(marked.flatMap(({ activities }) => activities))] : undefined;
  };
  const activities = tally.length < 2 ? undefined : (byFilling() ?? byPlaceholder() ?? byState());
  return activities && isAhead(shown, activities) ? activities : undefined;
}

function coincides({ insideShare, outsideShare, logChance }: Markers): boolean {
  return logChance < COINCIDENCE && 1 - insideShare <= EXACT && outsideShare <= EXACT;
}

function fillsIn({ insideShare, outsideShare, logChance }: Markers): boolean {
  if (logChance >= COINCIDENCE) return false;
  if (1 - insideShare <= EXACT) return 1 - outsideShare >= LEAST_CONTRAST;
  return 1 - insideShare <= LOOSE.filled && outsideShare <= LOOSE.empty;
}

function isAhead({ codes, positions }: ShownValues, activities: readonly Occurrences[]): boolean {
  let [both, ahead] = [0, 0];
  for (const [at, code] of codes.entries()) {
    const first = code && firstOfAny(activities, at);
    if (first) both++;
    if (first > positions[at]) ahead++;
  }
  return ahead >= LEAST_AHEAD * both;
}
