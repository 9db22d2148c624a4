import type { ReactElement } from "react";
import { thousands } from "../../../src/core/words.ts";
import type { FindingDetail } from "../../../src/review/findings/finding-schemas.ts";
import { CaseLinks, LinkedText } from "../../common/case-links.tsx";
import { Badge } from "../../common/parts.tsx";
import { linkTo } from "../../common/route.ts";
import { timeText } from "./finding-parts.tsx";

/** A column that would be empty, or would only repeat the title, is left out. */
export function FindingCases({ rows, title, personColumn, money, change }: FindingDetail): ReactElement {
  const hasText = rows.some(({ text }) => text !== title);
  const hasTime = rows.some(({ time }) => time);
  const hasPerson = rows.some(({ person }) => person);
  return (
    <table className="ruled">
      <thead>
        <tr>
          <th>Case</th>
          {hasText && <th>What shows it</th>}
          {hasTime && <th>When</th>}
          {hasPerson && <th>Who</th>}
          {money && <th className="number">Amount</th>}
          <th className="number">Answer</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ case: id, text, relatedCases, time, person, amount, label, isNew }) => (
          <tr key={id}>
            <td className="tight">
              <CaseLinks ids={[id]} /> {isNew && change === "continuing" && <span className="badge new">new</span>}
            </td>
            {hasText && (
              <td>
                <LinkedText text={text} ids={relatedCases} />
              </td>
            )}
            {hasTime && <td className="tight">{timeText(time)}</td>}
            {hasPerson && (
              <td className="clipped">
                {person && <a href={linkTo("party", { column: personColumn, value: person })}>{person}</a>}
              </td>
            )}
            {money && <td className="number">{amount !== undefined && thousands(amount)}</td>}
            <td className="number">{label && <Badge kind={label} />}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
