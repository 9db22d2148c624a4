import { type ReactElement, type ReactNode, useState } from "react";
import { counted, percent } from "../../../src/core/words.ts";
import type { CaseDetail } from "../../../src/review/schemas.ts";
import { CasePanel } from "../../case/case-panel.tsx";
import { withQuery } from "../../common/api.ts";
import { Badge, Card, Notice } from "../../common/parts.tsx";
import { go, linkTo } from "../../common/route.ts";
import { useKeys } from "../../common/use-keys.ts";
import { useSession } from "../session.ts";
import { ACTION_WORDS, whenText } from "./action-words.ts";

function reportPath(id: string): string {
  return withQuery("/api/export/report.html", { case: id });
}

export function Badges({
  label,
  postponed,
  disputed,
}: Pick<CaseDetail, "label" | "postponed" | "disputed">): ReactElement {
  return (
    <>
      {label && <Badge kind={label} />} {postponed && <Badge kind="postponed" />}{" "}
      {disputed && <Badge kind="disputed" />}
    </>
  );
}

export function CaseDetailPanel({
  detail,
  why,
  tools,
}: {
  detail: CaseDetail;
  why?: ReactNode;
  tools: ReactNode;
}): ReactElement {
  const { logged, similar, history, inLog, eventsSince } = detail;
  const [showsLog, setShowsLog] = useState(false);
  const view = showsLog && logged ? logged : detail.view;
  const { cautions } = useSession().state;
  useKeys({ r: () => open(reportPath(view.case)), s: similar[0] && (() => go("case", { id: similar[0].case })) });
  const report = (
    <a href={reportPath(view.case)} target="_blank" rel="noreferrer">
      Report <kbd>R</kbd>
    </a>
  );
  return (
    <CasePanel
      key={`${view.case} ${view === logged}`}
      view={view}
      linksCases
      heading={
        <>
          <Badges {...detail} />
          {why}
        </>
      }
      tools={
        <>
          {report}
          {tools}
        </>
      }
    >
      {!inLog && (
        <Notice kind="warning">This case is not in the log under review. Its label is kept for when it is.</Notice>
      )}
      {logged && (
        <Notice kind="warning">
          {showsLog
            ? "These are the log's events. A monitor sent others"
            : "A monitor sent these events. The log has others"}{" "}
          under the same id, and one label goes for both.{" "}
          <button type="button" onClick={() => setShowsLog(!showsLog)}>
            Show the {showsLog ? "monitor's" : "log's"}
          </button>
        </Notice>
      )}
      {eventsSince > 0 && (
        <Notice kind="warning">This case has gained {counted(eventsSince, "event")} since its label was given.</Notice>
      )}
      {cautions.map((caution) => (
        <Notice key={caution} kind="warning">
          {caution}
        </Notice>
      ))}
      {inLog && <Similar similar={similar} />}
      {history.length > 0 && <History history={history} />}
    </CasePanel>
  );
}

function Similar({ similar }: Pick<CaseDetail, "similar">): ReactElement {
  return (
    <Card title="Similar labelled cases" aside={similar.length > 0 && <kbd>S</kbd>}>
      {!similar.length && <p className="faint">No labelled case is much like this one.</p>}
      <ul className="entries">
        {similar.map(({ case: id, label, likeness, note }) => (
          <li key={id}>
            <span className="row">
              <a href={linkTo("case", { id })} className="clipped">
                {id}
              </a>
              <span className="push faint">{percent(likeness)} alike</span>
              <span className="slot">
                <Badge kind={label} />
              </span>
            </span>
            {note && <q className="faint">{note}</q>}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function History({ history }: Pick<CaseDetail, "history">): ReactElement {
  return (
    <Card title="History">
      <ol className="entries">
        {history.toReversed().map(
          ({ id, at, reviewer, action, source, note, undone, finding }) =>
            action !== "undo" && (
              <li key={id} className={undone ? "faint" : undefined}>
                <span className="row">
                  <span>
                    <b>{reviewer}</b>:{" "}
                    {source === "import" && !finding ? `imported as ${action}` : ACTION_WORDS[action]}{" "}
                    {undone && "(undone)"}
                  </span>
                  <time className="push faint" dateTime={at}>
                    {whenText({ at })}
                  </time>
                </span>
                {note && source !== "import" && <q>{note}</q>}
              </li>
            ),
        )}
      </ol>
    </Card>
  );
}
