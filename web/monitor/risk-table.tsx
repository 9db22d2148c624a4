import { type ReactElement, useRef, useState } from "react";
import { offsetIn } from "../../src/log/time-zone.ts";
import type { Risks } from "../../src/monitor/schemas.ts";
import { clockFor, scoreText } from "../../src/view/formats.ts";
import type { Query } from "../common/api.ts";
import { Badge, Bar, keepInView } from "../common/parts.tsx";
import { adjust, go, linkTo, rowIn, useRoute } from "../common/route.ts";
import { useKeys } from "../common/use-keys.ts";

/** The rows stand still for this long after the pointer has moved over them. */
const STILL_MS = 4000;

export function RiskTable({ risks, show }: { risks: Risks; show: string }): ReactElement {
  const { threshold, zone } = risks;
  const [held, setHeld] = useState<Risks["cases"]>();
  const release = useRef<ReturnType<typeof setTimeout>>(undefined);
  const cases = held ?? risks.cases;
  const holdStill = (): void => {
    setHeld(cases);
    clearTimeout(release.current);
    release.current = setTimeout(() => setHeld(undefined), STILL_MS);
  };
  // The rows move as events come, so the cursor follows its case. Once that is gone, it stays in its row.
  const { page, query } = useRoute();
  const { chosen } = query;
  const found = cases.findIndex((own) => own.case === chosen);
  const cursor = found >= 0 ? found : Math.min(cases.length - 1, rowIn(query));
  const placeAt = (at: number): Query => ({ chosen: cases[at].case, row: at });
  const [down, up] = [1, -1].map((step) => () => adjust(page, placeAt(cases[cursor + step] ? cursor + step : cursor)));
  const open = (at: number): void => go(show, { ...placeAt(at), id: cases[at].case });
  useKeys({ j: down, arrowdown: down, k: up, arrowup: up, enter: () => open(cursor) });
  const ofAlarms = show === "alarms";
  const times = cases.map((row) =>
    ofAlarms && row.alarm?.time
      ? { time: Date.parse(row.alarm.time), offset: zone === "UTC" ? offsetIn(row.alarm.time) : undefined }
      : row,
  );
  const clock = clockFor(zone, times);
  return (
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
            <th>Alarm</th>
          </tr>
        </thead>
        <tbody>
          {cases.map(({ case: id, score, prefix, activity, alarm, ended }, at) => (
            <tr
              key={id}
              aria-current={at === cursor}
              ref={at === cursor && chosen ? keepInView : undefined}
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
                {alarm && (
                  <>
                    <Badge kind="alarm" /> <span className="faint">at event {alarm.prefix}:</span>{" "}
                    {alarm.reasons[0]?.split("; normal cases")[0]}
                  </>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
