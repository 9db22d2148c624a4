import { type ReactElement, useMemo, useState } from "react";
import { counted, thousands } from "../../src/core/words.ts";
import { clockFor } from "../../src/view/formats.ts";
import { gapsOf } from "../../src/view/gaps.ts";
import type { CaseView } from "../../src/view/schema.ts";
import { Card } from "../common/parts.tsx";
import { useKeys } from "../common/use-keys.ts";
import { FoldRows, GapRows, type Sheet, waitBefore } from "./fold-rows.tsx";
import { foldsOf } from "./folding.ts";

const SLOTS = 240;
/** More rows than this make the page slow, so a longer case unfolds a stretch at a time. */
const MOST_UNFOLDED = 3000;

export function Timeline({ view, chosen }: { view: CaseView; chosen: number }): ReactElement {
  const { events, columns, assessment } = view;
  const [allOpen, setAllOpen] = useState(false);
  const { folds, ...fixed } = useMemo(() => {
    const marks = events.map((): number[] => []);
    for (const [at, reason] of assessment?.reasons.entries() ?? [])
      for (const position of reason.events) marks[position - 1]?.push(at);
    const longestWait = events.reduce((longest, _, at) => Math.max(longest, waitBefore(view, at) ?? 0), 1);
    const clock = clockFor(view.zone, events);
    return { marks, gaps: gapsOf(view), longestWait, clock, folds: foldsOf(events, 0, events.length) };
  }, [view, events, assessment]);
  // The keys step through the events of the chosen reason or, if it has none, through all that are marked.
  const [cursor, setCursor] = useState<{ chosen: number; at: number }>();
  const current = cursor?.chosen === chosen ? cursor.at : undefined;
  const marked = [...fixed.marks.keys()].filter((at) => fixed.marks[at].length);
  const ofChosen = marked.filter((at) => fixed.marks[at].includes(chosen));
  const stops = ofChosen.length ? ofChosen : marked;
  const place = stops.indexOf(current ?? -1);
  const stepTo = (next: number): void => setCursor({ chosen, at: stops.at(next % stops.length) ?? -1 });
  const sheet: Sheet = { ...fixed, view, chosen, current, allOpen };
  const toggle =
    folds.length < events.length && events.length <= MOST_UNFOLDED ? () => setAllOpen(!allOpen) : undefined;
  useKeys({ e: toggle, ".": () => stepTo(place + 1), ",": () => stepTo(Math.max(0, place) - 1) });
  const count =
    events.length < view.length
      ? `the first ${thousands(events.length)} of ${thousands(view.length)} events`
      : counted(events.length, "event");
  const aside = (
    <>
      {count}
      {stops.length > 0 && " ·"}
      {stops.length > 0 && (
        <button type="button" className="quiet" onClick={() => stepTo(place + 1)}>
          {place < 0 ? "Next marked" : `Marked ${thousands(place + 1)} of ${thousands(stops.length)}`} <kbd>.</kbd>
        </button>
      )}
      {toggle && (
        <button type="button" className="quiet" onClick={toggle}>
          {allOpen ? "Fold" : "Unfold"} all <kbd>E</kbd>
        </button>
      )}
    </>
  );
  return (
    <Card title="Timeline" aside={aside}>
      <Strip sheet={sheet} />
      <div className="scroll">
        <table className="timeline">
          <thead>
            <tr>
              <th className="marks">
                <span className="unseen">Reasons</span>
              </th>
              <th className="number">No.</th>
              <th>Time ({sheet.clock.name})</th>
              <th>Wait</th>
              <th className="step">Activity</th>
              {columns.map((column) => (
                <th key={column} className="clipped">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <FoldRows sheet={sheet} folds={folds} depth={0} />
            <GapRows sheet={sheet} at={events.length} depth={0} />
          </tbody>
        </table>
      </div>
    </Card>
  );
}

/** The whole case to scale: a tick is taller where events crowd, and has a pointer where the chosen reason lies. */
function Strip({ sheet: { view, marks, chosen, clock } }: { sheet: Sheet }): ReactElement | null {
  const times = view.events.map(({ time }) => time ?? Number.NaN);
  const [first, last] = [times[0], times[times.length - 1]];
  if (!(last > first) || times.some((time) => !(time >= first && time <= last))) return null;
  const slots = new Map<number, { count: number; marked: boolean }>();
  for (const [at, time] of times.entries()) {
    const slot = Math.round((SLOTS * (time - first)) / (last - first));
    const { count = 0, marked = false } = slots.get(slot) ?? {};
    slots.set(slot, { count: count + 1, marked: marked || marks[at].includes(chosen) });
  }
  const most = Math.max(4, ...Array.from(slots.values(), ({ count }) => count));
  return (
    <div className="strip" aria-hidden>
      <span>{clock.text(view.events[0]).slice(0, 10)}</span>
      <div>
        {Array.from(slots, ([slot, { count, marked }]) => (
          <i
            key={slot}
            className={marked ? "marked" : undefined}
            style={{ left: `${(100 * slot) / SLOTS}%`, height: `${25 + 75 * Math.sqrt(count / most)}%` }}
          />
        ))}
      </div>
      <span>{clock.text(view.events[times.length - 1]).slice(0, 10)}</span>
    </div>
  );
}
