import type { ReactElement } from "react";
import { counted, thousands } from "../../../src/core/words.ts";
import type { FindingDetail } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { CaseLinks } from "../../common/case-links.tsx";
import { Card, Notice, Page, Waiting } from "../../common/parts.tsx";
import { go, linkTo, rowIn, useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { whenText } from "../answering/action-words.ts";
import { History } from "../answering/case-detail.tsx";
import { ConclusionBar } from "./conclusion-bar.tsx";
import { FindingCases } from "./finding-cases.tsx";
import { Bars, ConfirmedShare, filterText, Pager, Standing, useFilter } from "./finding-parts.tsx";

export function FindingPage(): ReactElement {
  const { query } = useRoute();
  const filter = useFilter();
  const answer = useAnswer<FindingDetail>(withQuery("/api/finding", { id: query.id, offset: rowIn(query), ...filter }));
  const finding = answer.data?.id === query.id ? answer.data : undefined;
  // Back in the list, the cursor is on this finding or, once that is concluded, on the first that is not.
  const inList = { ...filter, at: finding?.decision ? undefined : query.id };
  const next = finding?.next && { id: finding.next.id, ...filter };
  useKeys({
    escape: () => go("findings", inList),
    enter: finding?.cases ? () => go("sample", { id: query.id, ...filter }) : undefined,
    j: next && (() => go("finding", next)),
  });
  const back = (
    <a className="button" href={linkTo("findings", inList)}>
      All findings <kbd>Esc</kbd>
    </a>
  );
  if (!finding)
    return (
      <Page>
        <Waiting answer={answer}>Opening the finding</Waiting>
        {answer.error && <p className="empty">{back}</p>}
      </Page>
    );
  const { id, title, size, cases, conclusion, decision, trend, history } = finding;
  const only = filterText(filter);
  return (
    <>
      <Page key={`page ${id}`}>
        <div className="stack findings">
          <header className="heading">
            <div>
              <h1>{title}</h1>
              <p className="row">
                {size} <Standing {...finding} />
              </p>
            </div>
            {back}
            {next && (
              <a className="button" href={linkTo("finding", next)} title={finding.next?.title}>
                Next <kbd>J</kbd>
              </a>
            )}
          </header>
          {conclusion && (
            <Notice kind="done">
              {conclusion.author} {decision} it on {whenText({ at: conclusion.time })}
              {conclusion.note ? `: ${conclusion.note}` : "."}
            </Notice>
          )}
          <div className="pair">
            <Facts {...finding} />
            <div className="stack">
              {cases > 0 && (
                <Card title="Is it a fault?">
                  <div className="row">
                    <a className="button primary" href={linkTo("sample", { id, ...filter })}>
                      Review its cases <kbd>Enter</kbd>
                    </a>
                    <ConfirmedShare {...finding.sample} />
                  </div>
                </Card>
              )}
              {trend && <TrendCard {...trend} />}
            </div>
          </div>
          {cases > 0 && (
            <Card title={only ? `Cases: ${only}` : "Cases"} aside={<Pager total={finding.matching} />}>
              <FindingCases {...finding} />
              {only && <a href={linkTo("finding", { id })}>Show all {counted(cases, "case")}</a>}
            </Card>
          )}
          {history.length > 0 && <History history={history} />}
        </div>
      </Page>
      <ConclusionBar key={id} finding={finding} />
    </>
  );
}

function Facts({ source, habit, remarks, typicalCase, parties, alsoBreaks, rule }: FindingDetail): ReactElement {
  const facts = {
    [source === "control" ? "Scope" : "Expected"]: habit,
    Seen: remarks.length > 0 && remarks.map((text) => <div key={text}>{text}</div>),
    "Look at":
      parties.length > 0 &&
      parties.map((party) => (
        <div key={party.column + party.value}>
          <a href={linkTo("party", party)}>
            All cases of {party.column} {party.value}
          </a>
        </div>
      )),
    "Typical case": typicalCase && <CaseLinks ids={[typicalCase]} />,
    "Same cause": alsoBreaks.map((other) => other.title).join("; "),
    Rule: rule && <code>{rule}</code>,
  };
  return (
    <section className="card" aria-label="What was found">
      <table className="ruled about">
        <tbody>
          {Object.entries(facts).map(
            ([name, fact]) =>
              fact && (
                <tr key={name}>
                  <th scope="row" className="faint tight">
                    {name}
                  </th>
                  <td>{fact}</td>
                </tr>
              ),
          )}
        </tbody>
      </table>
    </section>
  );
}

function TrendCard({ unit, periods }: NonNullable<FindingDetail["trend"]>): ReactElement {
  const counts = periods.map(({ cases }) => cases);
  const titles = periods.map(({ start, cases, of }) => `From ${start}: ${thousands(cases)} of ${counted(of, "case")}`);
  return (
    <Card title={`Cases by ${unit}`} aside={`at most ${thousands(Math.max(...counts))}`}>
      <Bars counts={counts} titles={titles} />
      <div className="row faint">
        {periods[0].start}
        <span className="push">{periods.at(-1)?.start}</span>
      </div>
    </Card>
  );
}
