import type { ReactElement } from "react";
import { thousands } from "../../../src/core/words.ts";
import type { FindingDetail } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { CaseLinks } from "../../common/case-links.tsx";
import { Badge, Card, Page, Waiting } from "../../common/parts.tsx";
import { go, linkTo, rowIn, useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { ConclusionBar } from "./conclusion-bar.tsx";
import { Pager, Standing, sampleText, useFilter } from "./finding-parts.tsx";

export function FindingPage(): ReactElement {
  const { query } = useRoute();
  const filter = useFilter();
  const answer = useAnswer<FindingDetail>(withQuery("/api/finding", { id: query.id, offset: rowIn(query), ...filter }));
  useKeys({ escape: () => go("findings", filter), enter: () => go("sample", { id: query.id }) });
  const finding = answer.data;
  if (!finding || finding.id !== query.id) return <Waiting answer={answer}>Opening the finding</Waiting>;
  const { id, title, size, habit, remarks, typicalCase, parties, alsoBreaks, trend, sample, rule } = finding;
  return (
    <>
      <Page>
        <div className="stack findings">
          <div className="row">
            <h1>{title}</h1> <Standing {...finding} />
            <a className="button push" href={linkTo("findings", filter)}>
              All findings <kbd>Esc</kbd>
            </a>
          </div>
          <div className="pair">
            <Card title={size}>
              <ul className="entries">
                {[habit, ...remarks].map((text) => (
                  <li key={text}>{text}</li>
                ))}
                {alsoBreaks.length > 0 && (
                  <li className="faint">Much the same cases: {alsoBreaks.map((other) => other.title).join("; ")}.</li>
                )}
                {typicalCase && (
                  <li>
                    Compare with the typical case
                    <CaseLinks ids={[typicalCase]} />.
                  </li>
                )}
                {parties.map((party) => (
                  <li key={party.column + party.value}>
                    <a href={linkTo("party", party)}>All cases of {party.value}</a>
                  </li>
                ))}
                {rule && (
                  <li>
                    <code>{rule}</code>
                  </li>
                )}
                <li className="row">
                  <a className="button" href={linkTo("sample", { id })}>
                    Review its cases <kbd>Enter</kbd>
                  </a>
                  <b>{sampleText(sample)}</b>
                </li>
              </ul>
            </Card>
            {trend && <TrendCard {...trend} />}
          </div>
          <Card title="Cases" aside={<Pager total={finding.matching} />}>
            <Cases {...finding} />
          </Card>
        </div>
      </Page>
      <ConclusionBar key={id} finding={finding} />
    </>
  );
}

function TrendCard({ unit, periods }: NonNullable<FindingDetail["trend"]>): ReactElement {
  const most = Math.max(1, ...periods.map(({ cases }) => cases));
  return (
    <Card title={`Cases by ${unit}`} aside={`at most ${thousands(most)}`}>
      <div className="trend">
        {periods.map(({ start, cases, of }) => (
          <span key={start} title={`${start}: ${cases} of ${of}`} style={{ height: `${(100 * cases) / most}%` }} />
        ))}
      </div>
      <div className="row faint">
        {periods[0].start}
        <span className="push">{periods.at(-1)?.start}</span>
      </div>
    </Card>
  );
}

function Cases({ rows, personColumn }: FindingDetail): ReactElement {
  return (
    <table className="ruled">
      <thead>
        <tr>
          <th>Case</th>
          <th>What shows it</th>
          <th>When</th>
          <th>Who</th>
          <th className="number">Amount</th>
          <th />
        </tr>
      </thead>
      <tbody>
        {rows.map(({ case: id, text, relatedCases, time, person, amount, label, isNew }) => (
          <tr key={id}>
            <td className="keys">
              <CaseLinks ids={[id]} />
            </td>
            <td>
              {text}
              <CaseLinks ids={relatedCases} />
            </td>
            <td className="keys">{time?.slice(0, 16).replace("T", " ")}</td>
            <td>{person && <a href={linkTo("party", { column: personColumn, value: person })}>{person}</a>}</td>
            <td className="number">{amount !== undefined && thousands(amount)}</td>
            <td>
              {label && <Badge kind={label} />} {isNew && <span className="badge">new</span>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
