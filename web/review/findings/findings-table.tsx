import type { ReactElement } from "react";
import { thousands } from "../../../src/core/words.ts";
import type { FindingSummary } from "../../../src/review/findings/finding-schemas.ts";
import { keepInView } from "../../common/parts.tsx";
import { adjust, go, linkTo, useRoute } from "../../common/route.ts";
import { useKeys } from "../../common/use-keys.ts";
import { Bars, Standing, useFilter } from "./finding-parts.tsx";

/** The cursor is the finding named in the address, so that it follows a finding that answers have moved. */
export function FindingsTable({ findings }: { findings: readonly FindingSummary[] }): ReactElement {
  const filter = useFilter();
  const { page, query } = useRoute();
  const firstOpen = findings.findIndex(({ decision }) => !decision);
  const named = findings.findIndex(({ id }) => id === query.at);
  const cursor = named < 0 ? Math.max(0, firstOpen) : named;
  const move = (by: number): void => {
    const at = findings[cursor + by]?.id;
    if (at) (page === "findings" ? adjust : go)("findings", { at });
  };
  const open = (id: string): void => go("finding", { id, ...filter });
  const [down, up] = [() => move(1), () => move(-1)];
  useKeys({ j: down, k: up, arrowdown: down, arrowup: up, enter: () => open(findings[cursor].id) });
  const hasMoney = findings.some(({ money }) => money);
  const hasTrend = findings.some(({ periods }) => periods.length);
  const hasAnswers = findings.some(({ answers }) => answers.confirmed);
  return (
    <table className="ruled rows listing">
      <thead>
        <tr>
          <th className="number">#</th>
          <th>Finding</th>
          {hasTrend && <th>Over time</th>}
          <th className="number">Cases</th>
          {hasMoney && <th className="number">Money</th>}
          {hasAnswers && <th className="number">Deviant</th>}
        </tr>
      </thead>
      <tbody>
        {findings.map((finding, at) => {
          const { id, title, habit, size, cases, matching, money, mostly, periods, change, newCases } = finding;
          const { deviant, normal } = finding.answers;
          return (
            <tr
              key={id}
              aria-current={at === cursor}
              className={finding.decision === "accepted" || !cases ? "settled" : undefined}
              ref={at === cursor ? keepInView : undefined}
              onClick={(event) => (event.target as Element).closest("a") || open(id)}
            >
              <td className="number faint">{at + 1}</td>
              <td className="what">
                <a href={linkTo("finding", { id, ...filter })}>{title}</a> <Standing {...finding} />
                <div className="faint">
                  {cases ? habit : `${size.replace(/\.$/, "")}.`}
                  {mostly.length > 0 && <span className="mostly"> Concentrates in {mostly.join(", ")}.</span>}
                </div>
              </td>
              {hasTrend && <td>{periods.length > 0 && <Bars counts={periods} />}</td>}
              <td className="number">
                <b>{thousands(matching)}</b>
                {matching < cases && <span className="faint"> of {thousands(cases)}</span>}
                {change === "continuing" && matching === cases && (
                  <div className="faint">{thousands(newCases ?? 0)} new</div>
                )}
              </td>
              {hasMoney && <td className="number">{money && money.lacking < matching && thousands(money.total)}</td>}
              {hasAnswers && <td className="number">{deviant + normal > 0 && `${deviant} of ${deviant + normal}`}</td>}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
