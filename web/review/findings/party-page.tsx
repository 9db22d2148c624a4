import type { ReactElement } from "react";
import { counted, percent, thousands } from "../../../src/core/words.ts";
import type { PartyCases } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { CaseLinks } from "../../common/case-links.tsx";
import { Badge, Card, Empty, Page, Waiting } from "../../common/parts.tsx";
import { linkTo, rowIn, useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { useSession } from "../session.ts";
import { filterText, Pager, timeText, useFilter } from "./finding-parts.tsx";

/** The cases of one person or party. */
export function PartyPage(): ReactElement {
  const filter = useFilter();
  const { state } = useSession();
  const answer = useAnswer<PartyCases>(withQuery("/api/party", { ...filter, offset: rowIn(useRoute().query) }));
  useKeys({ escape: () => history.back() });
  if (!answer.data) return <Waiting answer={answer}>Listing the cases</Waiting>;
  const { total, inFindings, findings } = answer.data;
  return (
    <Page>
      <div className="stack findings">
        <header className="heading">
          <div>
            <h1>{filter.value}</h1>
            <p>
              {counted(total, "case")} with {filterText(filter)}, and {inFindings ? thousands(inFindings) : "none"} of
              them in a finding
            </p>
          </div>
          <button type="button" onClick={() => history.back()}>
            Back <kbd>Esc</kbd>
          </button>
        </header>
        <div className={findings.length ? "party" : undefined}>
          {findings.length > 0 && (
            <Card
              title="Findings"
              aside={`${percent(total / (state.log?.cases ?? total))} of all cases are listed here`}
            >
              <table className="ruled">
                <tbody>
                  {findings.map(({ id, title, cases, of }) => (
                    <tr key={id}>
                      <td>
                        <a href={linkTo("finding", { id })}>{title}</a>
                      </td>
                      <td className="number">
                        <b>{thousands(cases)}</b> <span className="faint">of {thousands(of)}</span>
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </Card>
          )}
          <Card title="Cases" aside={<Pager total={total} />}>
            {total ? <Cases {...answer.data} /> : <Empty title="The log has no such case" />}
          </Card>
        </div>
      </div>
    </Page>
  );
}

function Cases({ rows }: PartyCases): ReactElement {
  const hasStart = rows.some(({ start }) => start);
  const hasAmount = rows.some(({ amount }) => amount !== undefined);
  return (
    <table className="ruled">
      <thead>
        <tr>
          <th>Case</th>
          {hasStart && <th>Began</th>}
          <th className="number">Events</th>
          {hasAmount && <th className="number">Amount</th>}
          <th>Findings</th>
          <th className="number">Answer</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ case: id, start, events, amount, label, findings }) => (
          <tr key={id}>
            <td className="tight">
              <CaseLinks ids={[id]} />
            </td>
            {hasStart && <td className="tight">{timeText(start)}</td>}
            <td className="number">{thousands(events)}</td>
            {hasAmount && <td className="number">{amount !== undefined && thousands(amount)}</td>}
            <td>{findings.map(({ title }) => title).join("; ")}</td>
            <td className="number">{label && <Badge kind={label} />}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
