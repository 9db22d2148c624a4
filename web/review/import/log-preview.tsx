import type { ReactElement } from "react";
import { counted } from "../../../src/core/words.ts";
import type { Preview } from "../../../src/review/import/import-schemas.ts";
import { clockFor } from "../../../src/view/formats.ts";

interface LogPreviewProps {
  readonly reading: NonNullable<Preview["reading"]>;
  readonly ignored: readonly string[];
  readonly onIgnore: (ignored: string[]) => void;
}

export function LogPreview({ reading, ignored, onIgnore }: LogPreviewProps): ReactElement {
  const { cases, events, activities, period, zone, firstEvents, attributes } = reading;
  // The month is spelled out, so that a swapped day and month is plain to see.
  const { format } = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });
  const [ends, clock] = [clockFor(zone, period, format), clockFor(zone, firstEvents, format)];
  const rows = [
    ...attributes.filter(({ name }) => !ignored.includes(name)),
    ...ignored.map((name) => ({ name, type: "left out", level: "", examples: [] })),
  ];
  return (
    <>
      <p>
        <b>{counted(cases, "case")}</b>, {counted(events, "event")} and {counted(activities, "activity", "activities")}
        {period.length ? `, from ${period.map(ends.text).join(" to ")}.` : ", without times."}
      </p>
      <div className="pair previews">
        <div>
          <table className="ruled">
            <thead>
              <tr>
                <th>Case</th>
                <th>Activity</th>
                <th>Time ({clock.name})</th>
              </tr>
            </thead>
            <tbody>
              {Array.from(firstEvents.entries(), ([position, event]) => (
                <tr key={position}>
                  <td className="clipped">{event.case}</td>
                  <td className="clipped">{event.activity}</td>
                  <td className="tight">{clock.text(event)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <div className="attributes">
          <table className="ruled">
            <thead>
              <tr>
                <th>Use the column</th>
                <th>As</th>
                <th>Examples</th>
              </tr>
            </thead>
            <tbody>
              {rows.map(({ name, type, level, examples }) => (
                <tr key={name}>
                  <td className="clipped">
                    <label>
                      <input
                        type="checkbox"
                        checked={!ignored.includes(name)}
                        onChange={({ target }) =>
                          onIgnore(target.checked ? ignored.filter((other) => other !== name) : [...ignored, name])
                        }
                      />{" "}
                      {name}
                    </label>
                  </td>
                  <td className="tight faint">
                    {level} {type}
                  </td>
                  <td className="clipped faint">{examples.join(", ")}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
    </>
  );
}
