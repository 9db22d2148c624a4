import type { ReactElement } from "react";
import { counted, thousands } from "../../src/core/words.ts";
import type { Risks } from "../../src/monitor/http/schemas.ts";
import { scoreText } from "../../src/view/formats.ts";
import { withQuery } from "../common/api.ts";
import { Empty, Figure, Notice, Page, Waiting } from "../common/parts.tsx";
import { go, linkTo, rowIn, useRoute } from "../common/route.ts";
import { TopBar } from "../common/top-bar.tsx";
import { useAnswer } from "../common/use-answer.ts";
import { useKeys } from "../common/use-keys.ts";
import { DeliveriesPage } from "./deliveries-page.tsx";
import { POLL_MS } from "./polling.ts";
import { PrecisionPage } from "./precision-page.tsx";
import { RiskTable, ROWS } from "./risk-table.tsx";
import { RunningCase } from "./running-case.tsx";

const TABS = { open: "At risk", alarms: "Alarms", precision: "Precision", deliveries: "Deliveries" };

export function App(): ReactElement {
  const { page, query } = useRoute();
  const show = page === "alarms" ? "alarms" : "open";
  const tab = page === "precision" || page === "deliveries" ? page : show;
  const offset = rowIn(query) - (rowIn(query) % ROWS);
  const answer = useAnswer<Risks>(withQuery("/api/risks", { show, offset, limit: ROWS }), { every: POLL_MS });
  // The rows of another tab or page must not pass for these.
  const risks = answer.stale && !query.id && tab === show ? undefined : answer.data;
  useKeys({ 1: () => go("open"), 2: () => go("alarms"), 3: () => go("precision"), 4: () => go("deliveries") });
  return (
    <>
      <TopBar>
        <nav>
          {Object.entries(TABS).map(([key, name]) => (
            <a key={key} href={linkTo(key)} aria-current={key === tab ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <span className="push faint">{answer.data?.live && !answer.error ? "Live" : "Not live"}</span>
      </TopBar>
      {risks && answer.error && <Notice kind="error">{answer.error}</Notice>}
      {risks?.warnings.map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      {!!risks?.outdated && (
        <Notice kind="warning">
          The model in use has yet to score {counted(risks.outdated, "case")}, so the order may change.
        </Notice>
      )}
      <Page key={query.id}>
        {!risks ? (
          <Waiting answer={answer}>Asking the monitor</Waiting>
        ) : query.id ? (
          <RunningCase id={query.id} risks={risks} onBack={() => go(tab, { ...query, id: undefined })} />
        ) : tab === "precision" ? (
          <PrecisionPage />
        ) : tab === "deliveries" ? (
          <DeliveriesPage />
        ) : (
          <div className="stack">
            <h1 className="unseen">{TABS[show]}</h1>
            <div className="figures">
              <Figure value={thousands(risks.open)}>open cases</Figure>
              <Figure value={thousands(risks.events)}>events since this monitor started</Figure>
              <Figure value={thousands(risks.alarms)}>alarms since then</Figure>
              <Figure value={scoreText(risks.threshold)}>the score from which an alarm fires</Figure>
            </div>
            <div className="card">
              {risks.cases.length ? (
                <RiskTable key={`${show} ${risks.offset} ${risks.model}`} risks={risks} show={show} />
              ) : (
                <Empty title={show === "open" ? "No case is running" : "No alarm so far"}>
                  <p>
                    Send events to <code>POST /api/events</code>, and they show here.
                  </p>
                </Empty>
              )}
            </div>
          </div>
        )}
      </Page>
    </>
  );
}
