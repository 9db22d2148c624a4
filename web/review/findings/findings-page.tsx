import type { ReactElement } from "react";
import { counted, thousands } from "../../../src/core/words.ts";
import type { FindingList } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { Card, Empty, Notice, Page, Waiting } from "../../common/parts.tsx";
import { linkTo } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { UndoButton } from "../answering/undo-button.tsx";
import { useSession } from "../session.ts";
import { FilterBar } from "./filter-bar.tsx";
import { filterText, useFilter } from "./finding-parts.tsx";
import { FindingsTable } from "./findings-table.tsx";
import "./findings.css";

export function FindingsPage(): ReactElement {
  const filter = useFilter();
  const { state, decisions } = useSession();
  const answer = useAnswer<FindingList>(withQuery("/api/findings", filter), { version: state.log?.parts });
  const list = answer.data;
  if (!list)
    return (
      <Page>
        <Waiting answer={answer}>Testing the habits of {counted(state.log?.cases ?? 0, "case")}.</Waiting>
        {answer.error && filterText(filter) && (
          <p className="empty">
            <a href={linkTo("findings")}>Show all findings</a>
          </p>
        )}
      </Page>
    );
  return (
    <>
      <Page>
        <div className="stack findings">
          <div className="row">
            <h1>Findings</h1>
            <span className="faint" role="status">
              {summaryText(list)}
            </span>
            <Downloads {...list} />
          </div>
          <FilterBar {...list} />
          {answer.error && <Notice kind="error">{answer.error}</Notice>}
          {list.notices.map((notice) => (
            <Notice key={notice} kind="warning">
              {notice}
            </Notice>
          ))}
          <div className="card" aria-busy={answer.stale}>
            {list.findings.length ? <FindingsTable findings={list.findings} /> : <NoFindings {...list} />}
          </div>
          {list.stopped.length > 0 && (
            <Card title="Stopped since the earlier log">
              <ul className="entries">
                {list.stopped.map(({ id, title, cases }) => (
                  <li key={id}>
                    {title} <span className="faint">had {counted(cases, "case")}</span>
                  </li>
                ))}
              </ul>
            </Card>
          )}
          <p className="faint">{list.tested}</p>
        </div>
      </Page>
      <footer className="answers" aria-busy={decisions.busy}>
        <span className="faint">
          An exception is not yet a fault. Choose a finding with <kbd>J</kbd>
          <kbd>K</kbd> and open it with <kbd>Enter</kbd>
        </span>
        <span className="push" />
        <UndoButton />
      </footer>
    </>
  );
}

function summaryText({ findings, stopped, cases, money }: FindingList): string {
  const broken = findings.filter((finding) => finding.cases);
  const countOf = (word: string): number =>
    broken.filter(({ decision, change }) => decision === word || change === word).length +
    (word === "stopped" ? stopped.length : 0);
  const states = ["new", "continuing", "stopped", "confirmed", "accepted"].flatMap((word) =>
    countOf(word) ? `${countOf(word)} ${word}` : [],
  );
  const size = `${counted(broken.length, "finding")} in ${counted(cases, "case")}`;
  const worth = money?.total ? `, with ${thousands(money.total)} in ${money.column}` : "";
  return [...(broken.length ? [size + worth] : []), ...states].join(" · ");
}

function Downloads({ hasControls }: FindingList): ReactElement {
  const files = [
    ["findings.html", "Report", "All findings on one page to print and sign"],
    ["findings.xlsx", "Excel", "A summary, and a sheet for each finding"],
    ...(hasControls ? [["controls.txt", "Controls", "The saved rules, for --controls"]] : []),
  ];
  return (
    <span className="row push">
      <span className="faint">Download</span>
      {files.map(([name, text, title]) => (
        <a key={name} className="button" href={`/api/export/${name}`} title={title} download>
          {text}
        </a>
      ))}
    </span>
  );
}

function NoFindings({ isKnownValue, values }: FindingList): ReactElement {
  const filter = useFilter();
  if (!isKnownValue)
    return (
      <Empty title={values.length ? `Choose a ${filter.column}` : `No ${filter.column} is called “${filter.value}”`}>
        <span className="row">
          {values.slice(0, 10).map((value) => (
            <a key={value} className="button" href={linkTo("findings", { ...filter, value })}>
              {value}
            </a>
          ))}
        </span>
      </Empty>
    );
  if (filterText(filter))
    return (
      <Empty title="No finding passes this filter">
        <p>A person and a day are those of the event that breaks the habit.</p>
      </Empty>
    );
  return (
    <Empty title="Nothing stands out">
      <p>No habit of this log is broken more clearly than chance would break it.</p>
      <a className="button" href={linkTo("review")}>
        Review the most unusual cases <kbd>1</kbd>
      </a>
    </Empty>
  );
}
