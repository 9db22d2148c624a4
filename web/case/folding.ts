/** The events `from` up to `to`: single, one block of `period` events again and again, or a stretch of smaller folds. */
export type Fold = { readonly from: number; readonly to: number } & (
  | { readonly kind: "event" }
  | { readonly kind: "repeat"; readonly period: number }
  | { readonly kind: "stretch" }
);

interface Event {
  readonly activity: string;
  readonly time: number | null;
}

const LONGEST_PERIOD = 6;
/** Fewer events are quicker to read than to unfold. */
const LEAST_REPEATED = 4;
const MOST_ROWS = 40;
const MOST_STRETCHES = 24;

/** A few rows for any number of events. A fold of several events is unfolded by calling this on its range. */
export function foldsOf(events: readonly Event[], from: number, to: number, isRepeat = false): Fold[] {
  const folds: Fold[] = [];
  for (let at = from; at < to; at = folds[folds.length - 1].to)
    folds.push((isRepeat ? undefined : repeatAt(events, at, to)) ?? { kind: "event", from: at, to: at + 1 });
  return folds.length <= MOST_ROWS ? folds : stretchesOf(events, folds);
}

function repeatAt(events: readonly Event[], from: number, limit: number): Fold | undefined {
  let best: Fold | undefined;
  for (let period = 1; period <= LONGEST_PERIOD; period++) {
    let end = from + period;
    while (end < limit && events[end].activity === events[end - period].activity) end++;
    const to = end - ((end - from) % period);
    if (to - from >= Math.max(LEAST_REPEATED, 2 * period) && to > (best?.to ?? 0))
      best = { kind: "repeat", from, to, period };
  }
  return best;
}

/** Cuts at the longest waits, so that a stretch is one spell of work. Where no wait stands out, it cuts evenly. */
function stretchesOf(events: readonly Event[], folds: readonly Fold[]): Fold[] {
  const waitBefore = (at: number): number =>
    (events[folds[at].from].time ?? 0) - (events[folds[at].from - 1].time ?? 0);
  const places = Array.from(folds.keys()).slice(1);
  const byWait = places.filter((at) => waitBefore(at) > 0).sort((a, b) => waitBefore(b) - waitBefore(a));
  const least = byWait.length < MOST_STRETCHES ? 0 : waitBefore(byWait[MOST_STRETCHES - 1]);
  const longest = byWait.filter((at) => waitBefore(at) > least).sort((a, b) => a - b);
  const step = Math.max(MOST_ROWS / 2, Math.ceil(folds.length / MOST_STRETCHES));
  const cuts = [0, ...(longest.length ? longest : places.filter((at) => at % step === 0)), folds.length];
  return cuts
    .slice(1)
    .map((end, at) =>
      end - cuts[at] === 1 ? folds[cuts[at]] : { kind: "stretch", from: folds[cuts[at]].from, to: folds[end - 1].to },
    );
}
