import { type ReactElement, useState } from "react";
import { counted, thousands } from "../../../src/core/words.ts";
import type { FindingList } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { Card, Empty, keepInView, Notice, Page, Waiting } from "../../common/parts.tsx";
import { adjust, go, linkTo, useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { useSession } from "../session.ts";
import { Standing, useFilter } from "./finding-parts.tsx";
import "./findings.css";

export function FindingsPage(): ReactElement {
  const filter = useFilter();
  const { state } = useSession();
  const answer = useAnswer<FindingList>(withQuery("/api/findings", filter), { version: state.log?.parts });
  const [cursor, setCursor] = useState(0);
  const { findings = [], stopped = [] } = answer.data ?? {};
  useKeys({
    j: () => setCursor(Math.min(findings.length - 1, cursor + 1)),
    k: () => setCursor(Math.max(0, cursor - 1)),
    enter: findings[cursor] && (() => go("finding", { id: findings[cursor].id, ...filter })),
  });
  if (!answer.data) return <Waiting answer={answer}>Testing the habits of the log</Waiting>;
  return (
    <Page>
      <div className="stack findings">
        <Tools {...answer.data} />
        {answer.error && <Notice kind="error">{answer.error}</Notice>}
        {answer.data.notices.map((notice) => (
          <Notice key={notice} kind="warning">
            {notice}
          </Notice>
        ))}
        <div className="card" aria-busy={answer.stale}>
          {findings.length ? (
            <table className="ruled rows">
              <thead>
                <tr>
                  <th>Finding</th>
                  <th />
                  <th className="number">Cases</th>
                  <th className="number">Money</th>
                  <th className="number">Deviant</th>
                </tr>
              </thead>
              <tbody>
                {findings.map((finding, at) => {
                  const {
                    id,
                    title,
                    habit,
                    size,
                    cases,
                    matching,
                    money,
                    answers: { deviant, normal },
                  } = finding;
                  return (
                    <tr key={id} aria-current={at === cursor} ref={at === cursor ? keepInView : undefined}>
                      <td>
                        <a href={linkTo("finding", { id, ...filter })}>{title}</a>
                        <div className="faint">{cases ? habit : size}</div>
                      </td>
                      <td>
                        <Standing {...finding} />
                      </td>
                      <td className="number">
                        {matching < cases && `${thousands(matching)} of `}
                        {thousands(cases)}
                      </td>
                      <td className="number">{money && cases > 0 && thousands(money.total)}</td>
                      <td className="number">{deviant + normal > 0 && `${deviant} of ${deviant + normal}`}</td>
                    </tr>
                  );
                })}
              </tbody>
            </table>
          ) : (
            <Empty title="Nothing stands out here">
              <a href={linkTo("review")}>Review single cases</a>
            </Empty>
          )}
        </div>
        {stopped.length > 0 && (
          <Card title="Stopped since the earlier log">
            <ul className="entries">
              {stopped.map(({ id, title, cases }) => (
                <li key={id}>
                  {title} <span className="faint">had {counted(cases, "case")}</span>
                </li>
              ))}
            </ul>
          </Card>
        )}
        <p className="faint">{answer.data.tested} An exception is not yet a fault.</p>
      </div>
    </Page>
  );
}

function Tools({ columns, values, hasControls }: FindingList): ReactElement {
  const filter = useFilter();
  const { column = "", value = "" } = filter;
  const { page } = useRoute();
  const change = (changes: typeof filter): void => (page === "findings" ? adjust : go)("findings", changes);
  return (
    <div className="row">
      <h1>Findings</h1>
      <select
        aria-label="Filter by"
        value={column}
        onChange={(event) => change({ column: event.target.value, value: "" })}
      >
        <option value="">Everyone</option>
        {[...new Set([...columns, column])].map((name) => name && <option key={name}>{name}</option>)}
      </select>
      {column && (
        <input
          type="search"
          aria-label="Value"
          list="values"
          value={value}
          onChange={(event) => change({ value: event.target.value })}
        />
      )}
      <datalist id="values">
        {values.map((text) => (
          <option key={text} value={text} />
        ))}
      </datalist>
      {(["from", "to"] as const).map((end) => (
        <label key={end} className="faint">
          {end}{" "}
          <input
            type="date"
            max="9999-12-31"
            defaultValue={filter[end]}
            onChange={(event) => change({ [end]: event.target.value })}
          />
        </label>
      ))}
      {value && <a href={linkTo("party", filter)}>All their cases</a>}
      <a className="button push" href="/api/export/findings.html">
        Report
      </a>
      <a className="button" href="/api/export/findings.xlsx">
        Excel
      </a>
      {hasControls && (
        <a className="button" href="/api/export/controls.txt">
          Controls
        </a>
      )}
    </div>
  );
}
