import type { ReactElement } from "react";
import { counted, percent, thousands } from "../../../src/core/words.ts";
import type { Insights } from "../../../src/review/schemas.ts";
import { ReasonText } from "../../case/reasons.tsx";
import { Bar, Card, Figure, Notice, Page, Waiting } from "../../common/parts.tsx";
import { inPageTerms, ON_THE_DATA_PAGE } from "../../common/terms.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useSession } from "../session.ts";
import { FindsChart, QualityChart } from "./charts.tsx";
import { ProcessMapView } from "./process-map.tsx";

export function InsightsPage(): ReactElement {
  const { model, counts } = useSession().state;
  const answer = useAnswer<Insights>("/api/insights", { version: `${model?.version} ${JSON.stringify(counts)}` });
  return (
    <Page>
      {answer.data ? <Findings insights={answer.data} /> : <Waiting answer={answer}>Working out the insights</Waiting>}
    </Page>
  );
}

function Findings({ insights }: { insights: Insights }): ReactElement {
  const { counts, cautions } = useSession().state;
  const { left, slice, advice, rounds, codedReport, explained, map, unusualOnly } = insights;
  const isMeasured = rounds.length > 0 && !unusualOnly;
  return (
    <div className="stack">
      <h1 className="unseen">Insights</h1>
      {cautions.map((caution) => (
        <Notice key={caution} kind="warning">
          {caution}
        </Notice>
      ))}
      <div className="figures">
        <Figure value={thousands(counts.found)}>
          found in {counted(counts.reviews, "review")}; {thousands(counts.deviant)} known in all
        </Figure>
        <Figure value={left ? `${thousands(left.low)} to ${thousands(left.high)}` : "unknown"}>
          deviants left, {left ? "going by the random checks" : "until three random checks are done"}
        </Figure>
        <Figure value={`${slice.deviant} of ${thousands(slice.cases)}`}>
          random checks were deviant
          {slice.deviant > 0 && `; the model had flagged ${slice.caught} of those`}
        </Figure>
        <div className="figure advice">
          <strong>{advice.headline}</strong>
          <span className="faint">{advice.text}</span>
        </div>
      </div>
      <div className="pair">
        <Card title="Deviants found" aside="against reviews spent">
          {counts.reviews ? <FindsChart {...insights} /> : <p className="empty">This fills in as you review.</p>}
          <p className="faint">
            One review in ten is of a random case. The range of what is left rests on those alone, since no model sees
            every kind of deviant. It narrows as they add up.
          </p>
        </Card>
        <Card title="Model quality" aside={isMeasured && "by round, with its 95% interval; 0.5 is chance"}>
          {isMeasured ? (
            <QualityChart rounds={rounds} />
          ) : (
            <p className="empty">Quality is measured once three cases are labelled deviant.</p>
          )}
          <p className="faint">{codedReport.map((sentence) => inPageTerms(sentence, ON_THE_DATA_PAGE)).join(" ")}</p>
        </Card>
      </div>
      <div className={unusualOnly ? undefined : "pair"}>
        <GlobalReasons
          title={unusualOnly ? "What makes cases unusual" : "What raises scores"}
          among={`${thousands(explained.towards)} cases drawn from the ${unusualOnly ? "most unusual" : "suspect ones"}`}
          kind="deviant"
          reasons={insights.towards}
        />
        {!unusualOnly && (
          <GlobalReasons
            title="What lowers scores"
            among={`${thousands(explained.away)} cases drawn from all`}
            kind="normal"
            reasons={insights.away}
          />
        )}
      </div>
      <Card
        title="Where deviant and normal cases part ways"
        aside={`shares of all ${thousands(map.deviant)} ▲ deviant and ${thousands(map.normal)} ● normal cases, by label or else by the model`}
      >
        {map.deviant && map.normal ? (
          <ProcessMapView map={map} />
        ) : (
          <p className="empty">The map needs cases of both kinds.</p>
        )}
        <p className="faint">
          Solid coloured arrows are more common among deviants, and dashed ones among normal cases. "Again" is a step
          from an activity to itself. Steps pass over the activities that are not shown.
        </p>
      </Card>
    </div>
  );
}

function GlobalReasons({
  title,
  among,
  kind,
  reasons,
}: {
  title: string;
  among: string;
  kind: string;
  reasons: Insights["towards"];
}): ReactElement {
  return (
    <Card title={title} aside={reasons.length > 0 && `a main reason in this share of ${among}`}>
      {!reasons.length && <p className="faint">Nothing yet.</p>}
      <ol className="reasons">
        {reasons.map(({ text, share }) => (
          <li key={text}>
            <div>
              <ReasonText text={text} />
              <Bar share={share} kind={kind} />
              <span className="number">{percent(share)}</span>
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
