import type { ReactElement } from "react";
import type { PartyCases } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { CaseLinks } from "../../common/case-links.tsx";
import { Badge, Card, Page, Waiting } from "../../common/parts.tsx";
import { linkTo, rowIn, useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { Pager, useFilter } from "./finding-parts.tsx";

/** The cases of one person or party. */
export function PartyPage(): ReactElement {
  const filter = useFilter();
  const answer = useAnswer<PartyCases>(withQuery("/api/party", { ...filter, offset: rowIn(useRoute().query) }));
  useKeys({ escape: () => history.back() });
  if (!answer.data) return <Waiting answer={answer}>Listing the cases</Waiting>;
  return (
    <Page>
      <div className="stack findings">
        <div className="row">
          <h1>
            {filter.column}: {filter.value}
          </h1>
          <a href={linkTo("findings", filter)}>Their findings</a>
        </div>
        <Card title="Cases" aside={<Pager total={answer.data.total} />}>
          <table className="ruled">
            <tbody>
              {answer.data.rows.map(({ case: id, label, findings }) => (
                <tr key={id}>
                  <td>
                    <CaseLinks ids={[id]} />
                  </td>
                  <td>
                    {findings.map((finding) => (
                      <div key={finding.id}>
                        <a href={linkTo("finding", { id: finding.id })}>{finding.title}</a>
                      </div>
                    ))}
                  </td>
                  <td>{label && <Badge kind={label} />}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      </div>
    </Page>
  );
}
