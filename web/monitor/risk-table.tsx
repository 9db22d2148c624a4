import { type ReactElement, useState } from "react";
import type { Risks } from "../../src/monitor/schemas.ts";
import { clockIn, scoreText } from "../../src/view/formats.ts";
import { Badge, Bar, keepInView } from "../common/parts.tsx";
import { go, linkTo } from "../common/route.ts";
import { useKeys } from "../common/use-keys.ts";

export function RiskTable({ risks: { cases, threshold, zone }, show }: { risks: Risks; show: string }): ReactElement {
  // The rows move as events come, so the cursor follows its case.
  const [chosen, setChosen] = useState<string>();
  const cursor = Math.max(
    0,
    cases.findIndex((row) => row.case === chosen),
  );
  const [down, up] = [1, -1].map((step) => () => setChosen((cases[cursor + step] ?? cases[cursor]).case));
  useKeys({ j: down, arrowdown: down, k: up, arrowup: up, enter: () => go(show, { id: cases[cursor].case }) });
  const clock = clockIn(zone);
  const ofAlarms = show === "alarms";
  return (
    <div className="scroll">
      <table className="ruled rows">
        <thead>
          <tr>
            <th>Case</th>
            <th>Score</th>
            <th className="number">Events</th>
            <th>Latest event</th>
            <th>
              {ofAlarms ? "Alarm time" : "Time"} ({zone})
            </th>
            <th>Alarm</th>
          </tr>
        </thead>
        <tbody>
          {cases.map(({ case: id, score, prefix, activity, time, alarm, ended }, at) => (
            <tr
              key={id}
              aria-current={at === cursor}
              ref={id === chosen ? keepInView : undefined}
              onClick={() => go(show, { id })}
            >
              <th scope="row" className="clipped">
                <a href={linkTo(show, { id })}>{id}</a>
              </th>
              <td className="tight">
                {scoreText(score)} <Bar share={score} kind={score >= threshold ? "deviant" : ""} />
              </td>
              <td className="number">{prefix}</td>
              <td className="clipped">
                {activity} {ended && <span className="faint">({ended})</span>}
              </td>
              <td className="tight faint">{clock(ofAlarms && alarm?.time ? Date.parse(alarm.time) : time)}</td>
              <td>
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
