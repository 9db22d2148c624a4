import { Fragment, type ReactElement, type ReactNode, useState } from "react";
import { counted, lasting } from "../../src/core/words.ts";
import type { Clock } from "../../src/view/formats.ts";
import type { MissingStep } from "../../src/view/gaps.ts";
import type { CaseView } from "../../src/view/schema.ts";
import { keepInView } from "../common/parts.tsx";
import { type Fold, foldsOf } from "./folding.ts";
import { Mark } from "./reasons.tsx";

/** What all rows of one timeline share. */
export interface Sheet {
  readonly view: CaseView;
  readonly clock: Clock;
  /** For each event, the places of the reasons that rest on it. */
  readonly marks: readonly (readonly number[])[];
  readonly gaps: ReadonlyMap<number, readonly MissingStep[]>;
  readonly chosen: number;
  /** The event that the reader has stepped to. */
  readonly current?: number;
  readonly longestWait: number;
  readonly allOpen: boolean;
}

/** A wait counts as long from this many times the usual one, if it is over an hour. */
const LONG = { factor: 4, least: 3_600_000 };
/** The events of the chosen reason show below their closed folds, unless it has more than this. */
const MOST_PEEKED = 8;

export function waitBefore({ events }: CaseView, at: number): number | undefined {
  const [before, time] = [events[at - 1]?.time ?? null, events[at].time];
  return before === null || time === null ? undefined : time - before;
}

export function FoldRows({ sheet, folds, depth }: { sheet: Sheet; folds: readonly Fold[]; depth: number }): ReactNode {
  return folds.map((fold) =>
    fold.kind === "event" ? (
      <Fragment key={fold.from}>
        <GapRows sheet={sheet} at={fold.from} depth={depth} />
        <EventRow sheet={sheet} at={fold.from} depth={depth} />
      </Fragment>
    ) : (
      <FoldedRows key={`${fold.from} ${sheet.allOpen}`} sheet={sheet} fold={fold} depth={depth} />
    ),
  );
}

/** The steps that are missing before the event at a place. */
export function GapRows({ sheet, at, depth }: { sheet: Sheet; at: number; depth: number }): ReactNode {
  return sheet.gaps.get(at)?.map(({ activity, reasons }) => (
    <tr key={activity} className={reasons.includes(sheet.chosen) ? "gap chosen" : "gap"}>
      <Marks view={sheet.view} reasons={reasons} />
      <td />
      <td />
      <td />
      <th
        scope="row"
        className="step"
        title={activity}
        colSpan={1 + sheet.view.columns.length}
        style={{ paddingLeft: `${1.3 + depth}rem` }}
      >
        <span>Missing: {activity}</span>
      </th>
    </tr>
  ));
}

function Marks({ view, reasons }: { view: CaseView; reasons: readonly number[] }): ReactElement {
  return (
    <td className="marks">
      {reasons.map((at) => (
        <Mark key={at} at={at} contribution={view.assessment?.reasons[at].contribution ?? 0} />
      ))}
    </td>
  );
}

function Lead({ sheet, from, to }: { sheet: Sheet; from: number; to: number }): ReactElement {
  const { view, marks, clock, longestWait } = sheet;
  const reasons = [...new Set(marks.slice(from, to).flat())].sort();
  const wait = waitBefore(view, from);
  const { usualWait = Infinity } = view.events[from];
  const isLong = wait !== undefined && usualWait > 0 && wait > Math.max(LONG.least, LONG.factor * usualWait);
  return (
    <>
      <Marks view={view} reasons={reasons} />
      <td className="number faint">{from + 1}</td>
      <td className="tight faint">{clock.text(view.events[from])}</td>
      <td
        className={`wait ${isLong ? "long" : ""}`}
        title={usualWait < Infinity ? `Usually ${lasting(usualWait)}` : undefined}
      >
        {!!wait && (
          <>
            <span className="span">
              {isLong && <small>long </small>}+{lasting(wait)}
            </span>
            <span className="length" style={{ width: `${2.5 * Math.sqrt(Math.max(0, wait) / longestWait)}rem` }} />
          </>
        )}
      </td>
    </>
  );
}

function EventRow({ sheet, at, depth }: { sheet: Sheet; at: number; depth: number }): ReactElement {
  const { activity, values, took } = sheet.view.events[at];
  return (
    <tr
      className={sheet.marks[at].includes(sheet.chosen) ? "chosen" : undefined}
      aria-current={at === sheet.current}
      ref={at === sheet.current ? keepInView : undefined}
    >
      <Lead sheet={sheet} from={at} to={at + 1} />
      <th scope="row" className="step" title={activity} style={{ paddingLeft: `${1.3 + depth}rem` }}>
        {activity} {took !== undefined && <span className="faint">took {lasting(took)}</span>}
      </th>
      {sheet.view.columns.map((column, place) => (
        <td key={column} className="clipped" title={values[place]}>
          {values[place]}
        </td>
      ))}
    </tr>
  );
}

function FoldedRows({ sheet, fold, depth }: { sheet: Sheet; fold: Fold; depth: number }): ReactElement {
  const [open, setOpen] = useState(sheet.allOpen);
  const { from, to } = fold;
  const { events, columns } = sheet.view;
  const [first, last] = [events[from].time, events[to - 1].time];
  const chosen = Array.from({ length: to - from }, (_, at) => from + at).filter((at) =>
    sheet.marks[at].includes(sheet.chosen),
  );
  const peeks = (sheet.view.assessment?.reasons[sheet.chosen]?.events.length ?? 0) <= MOST_PEEKED;
  const hidden = open || peeks ? 0 : chosen.length;
  const { current = -1 } = sheet;
  // A closed fold never hides a gap.
  const always = [current, ...sheet.gaps.keys()].filter((at) => at >= from && at < to);
  const shown = new Set([...(peeks ? chosen : []), ...always]);
  const peeked = [...shown].sort((a, b) => a - b).map((at): Fold => ({ kind: "event", from: at, to: at + 1 }));
  return (
    <>
      <tr className={hidden ? "folded chosen" : "folded"}>
        <Lead sheet={sheet} from={from} to={to} />
        <th scope="row" className="step" colSpan={1 + columns.length} style={{ paddingLeft: `${1.3 + depth}rem` }}>
          <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
            <b>{fold.kind === "repeat" ? `${(to - from) / fold.period} ×` : counted(to - from, "event")}</b>
            {first !== null && last !== null && last > first && (
              <span className="faint">in {lasting(last - first)}</span>
            )}
            {hidden > 0 && <span>({hidden} marked)</span>}
            <span className="summary">{summaryOf(events.slice(from, to), fold)}</span>
          </button>
        </th>
      </tr>
      <FoldRows
        sheet={sheet}
        folds={open ? foldsOf(events, from, to, fold.kind === "repeat") : peeked}
        depth={depth + 1}
      />
    </>
  );
}

function summaryOf(events: CaseView["events"], fold: Fold): string {
  if (fold.kind === "repeat")
    return events
      .slice(0, fold.period)
      .map(({ activity }) => activity)
      .join(" → ");
  const counts = new Map<string, number>();
  for (const { activity } of events) counts.set(activity, (counts.get(activity) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 8)
    .map(([activity, count]) => (count > 1 ? `${activity} ×${count}` : activity))
    .join(", ");
}
