import { type ReactElement, useRef, useState } from "react";
import { counted, thousands } from "../../src/core/words.ts";
import { offsetIn } from "../../src/log/time-zone.ts";
import type { Risks } from "../../src/monitor/http/schemas.ts";
import { clockFor, scoreText } from "../../src/view/formats.ts";
import type { Query } from "../common/api.ts";
import { Badge, Bar, keepInView, Notice } from "../common/parts.tsx";
import { adjust, go, linkTo, rowIn, useRoute } from "../common/route.ts";
import { useKeys } from "../common/use-keys.ts";
import { AlarmSummary } from "./alarm-parts.tsx";
import { OutcomeButtons, useOutcomes } from "./outcomes.tsx";

export const ROWS = 100;
/** The rows keep their order for this long after the pointer has moved over them. */
const STILL_MS = 4000;

export function RiskTable({ risks, show }: { risks: Risks; show: string }): ReactElement {
  const { threshold, zone, total, offset } = risks;
  const [held, setHeld] = useState<Risks["cases"]>();
  const release = useRef<ReturnType<typeof setTimeout>>(undefined);
  const cases = held?.map((row) => risks.cases.find((fresh) => fresh.case === row.case) ?? row) ?? risks.cases;
  const holdStill = (): void => {
    setHeld(cases);
    clearTimeout(release.current);
    release.current = setTimeout(() => setHeld(undefined), STILL_MS);
  };
  // The rows move as events come, so the cursor follows its case. Once that is gone, it stays in its row.
  const { page, query } = useRoute();
  const { chosen } = query;
  const found = cases.findIndex((row) => row.case === chosen);
  const cursor = found >= 0 ? found : Math.max(0, Math.min(cases.length - 1, rowIn(query) - offset));
  const placeAt = (at: number): Query => ({ chosen: cases[at]?.case, row: offset + at });
  const moveTo = (at: number): void => {
    if (offset + at >= 0 && offset + at < total) adjust(page, placeAt(at));
  };
  const [down, up] = [1, -1].map((step) => () => moveTo(cursor + step));
  const open = (at: number): void => go(show, { ...placeAt(at), id: cases[at].case });
  const ofAlarms = show === "alarms";
  const outcomes = useOutcomes();
  useKeys({ j: down, arrowdown: down, k: up, arrowup: up, enter: () => open(cursor) });
  const times = cases.map((row) => {
    const latest = ofAlarms && row.alarms.toSorted((a, b) => b.prefix - a.prefix)[0]?.time;
    return latest ? { time: Date.parse(latest), offset: zone === "UTC" ? offsetIn(latest) : undefined } : row;
  });
  const clock = clockFor(zone, times);
  return (
    <>
      <header className="row">
        <span className="push" role="status">
          {total > ROWS && `${thousands(offset + 1)} to ${thousands(offset + cases.length)} of `}
          {counted(total, ofAlarms ? "alarmed case" : "open case")}
        </span>
        <button type="button" disabled={!offset} onClick={() => moveTo(-ROWS)}>
          Previous
        </button>
        <button type="button" disabled={offset + ROWS >= total} onClick={() => moveTo(ROWS)}>
          Next
        </button>
      </header>
      {outcomes.error && <Notice kind="error">{outcomes.error}</Notice>}
      <div className="scroll" onPointerMove={holdStill}>
        <table className="ruled rows">
          <thead>
            <tr>
              <th>Case</th>
              <th>Score</th>
              <th className="number">Events</th>
              <th>Latest event</th>
              <th>
                {ofAlarms ? "Alarm time" : "Time"} ({clock.name})
              </th>
              <th>{ofAlarms ? "Alarm, and what it turned out to be" : "Alarm"}</th>
            </tr>
          </thead>
          <tbody>
            {cases.map(({ case: id, score, prefix, activity, alarms, ended }, at) => (
              <tr
                key={id}
                aria-current={at === cursor}
                ref={at === cursor && query.row ? keepInView : undefined}
                onClick={() => open(at)}
              >
                <th scope="row" className="clipped">
                  <a href={linkTo(show, { ...placeAt(at), id })}>{id}</a>
                </th>
                <td className="tight">
                  {scoreText(score)} <Bar share={score} kind={score >= threshold ? "deviant" : ""} />
                </td>
                <td className="number">{prefix}</td>
                <td className="clipped">
                  {activity} {ended && <span className="faint">({ended})</span>}
                </td>
                <td className="tight faint">{clock.text(times[at])}</td>
                <td className="roomy">
                  {alarms.map((alarm) => (
                    <div key={alarm.id} className="alarm-line">
                      <span>
                        <AlarmSummary alarm={alarm} />
                      </span>
                      {ofAlarms ? (
                        <OutcomeButtons alarm={alarm} outcomes={outcomes} />
                      ) : (
                        alarm.outcome && <Badge kind={alarm.outcome} />
                      )}
                    </div>
                  ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
