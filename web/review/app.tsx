import { type ReactElement, useEffect, useRef } from "react";
import { counted, thousands } from "../../src/core/words.ts";
import type { State } from "../../src/review/schemas.ts";
import { randomKey } from "../common/api.ts";
import { Notice, Waiting } from "../common/parts.tsx";
import { go, linkTo, useRoute } from "../common/route.ts";
import { inPageTerms, ON_THE_DATA_PAGE } from "../common/terms.ts";
import { TopBar } from "../common/top-bar.tsx";
import { useAnswer } from "../common/use-answer.ts";
import { useKeys } from "../common/use-keys.ts";
import { useStored } from "../common/use-stored.ts";
import { CasePage } from "./answering/case-page.tsx";
import { ReviewPage } from "./answering/review-page.tsx";
import { Unsaved } from "./answering/unsaved.tsx";
import { useDecisions } from "./answering/use-decisions.ts";
import { CasesPage } from "./cases-page.tsx";
import { ExportPage } from "./export-page.tsx";
import { FindingPage } from "./findings/finding-page.tsx";
import { FindingsPage } from "./findings/findings-page.tsx";
import { PartyPage } from "./findings/party-page.tsx";
import { SamplePage } from "./findings/sample-page.tsx";
import { Help } from "./help.tsx";
import { DataPage } from "./import/data-page.tsx";
import { InsightsPage } from "./insights/insights-page.tsx";
import { AskForName, NameField } from "./reviewer-name.tsx";
import { SessionContext } from "./session.ts";

const PAGES = {
  findings: FindingsPage,
  finding: FindingPage,
  sample: SamplePage,
  party: PartyPage,
  review: ReviewPage,
  cases: CasesPage,
  insights: InsightsPage,
  export: ExportPage,
  data: DataPage,
  case: CasePage,
};
const TABS = ["Findings", "Review", "Cases", "Insights", "Export", "Data"];
const POLL_MS = 1000;

// A reload keeps its case. A duplicated tab inherits the storage, but must not get the same one.
const navigation = performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
const holder = (navigation?.type === "reload" && sessionStorage.getItem("offpath window")) || randomKey();
sessionStorage.setItem("offpath window", holder);

export function App(): ReactElement {
  const answer = useAnswer<State>("/api/state", { every: POLL_MS });
  const { data: state } = answer;
  const [name, setName] = useStored<string>(localStorage, "reviewer", "");
  const who = { reviewer: name.trim() || (state?.reviewer ?? ""), holder };
  const decisions = useDecisions(state?.store ?? "", who);
  const route = useRoute();
  const help = useRef<HTMLDialogElement>(null);
  // Chosen once, so that a first answer does not change the page.
  const home = useRef<"findings" | "review">(undefined);
  if (state?.log)
    home.current ??= state.counts.deviant + state.counts.normal + state.counts.alarms ? "review" : "findings";
  const wanted = Object.hasOwn(PAGES, route.page) ? (route.page as keyof typeof PAGES) : (home.current ?? "review");
  const page = state && !state.log && !state.counts.gone ? "data" : wanted;
  useEffect(() => {
    document.title = [state?.log?.name, "offpath"].filter(Boolean).join(" · ");
  }, [state?.log?.name]);
  useKeys({
    ...Object.fromEntries(TABS.map((tab, at) => [at, () => go(tab.toLowerCase())])),
    "?": () => help.current?.showModal(),
  });
  if (!state) return <Waiting answer={answer}>Opening the review</Waiting>;

  if (!name && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname)) return <AskForName onName={setName} />;

  const Page = PAGES[page];
  return (
    <SessionContext value={{ state, refresh: answer.reload, who, decisions }}>
      <TopBar>
        <nav>
          {(state.log ? TABS : []).map((tab, at) => (
            <a
              key={tab}
              href={linkTo(tab.toLowerCase())}
              title={`${tab} (${at})`}
              aria-current={tab.toLowerCase() === page ? "page" : undefined}
            >
              {tab}
            </a>
          ))}
        </nav>
        <span className="row push faint status">{state.log && <Status state={state} />}</span>
        <NameField name={name} usual={state.reviewer} onName={setName} />
        <button type="button" className="quiet" onClick={() => help.current?.showModal()}>
          Keys <kbd>?</kbd>
        </button>
      </TopBar>
      <Unsaved decisions={decisions} serverError={answer.error} />
      {state.codedTrouble && <Notice kind="error">{inPageTerms(state.codedTrouble, ON_THE_DATA_PAGE)}</Notice>}
      <Page key={state.store} />
      <Help dialog={help} />
    </SessionContext>
  );
}

function Status({ state: { counts, model, training } }: { state: State }): ReactElement {
  return (
    <>
      {(["postponed", "disputed"] as const).map(
        (filter) =>
          counts[filter] > 0 && (
            <a key={filter} href={linkTo("cases", { filter })}>
              {thousands(counts[filter])} {filter}
            </a>
          ),
      )}
      <span>
        <b>{thousands(counts.found)}</b> found in {counted(counts.reviews, "review")}
      </span>
      <span className="model">
        {model ? `Model ${model.version}` : "No model yet"}{" "}
        {training && <span className="spinner" role="img" aria-label="training" title="Training" />}
      </span>
    </>
  );
}
