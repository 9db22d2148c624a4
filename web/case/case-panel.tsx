import { type ReactElement, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { CaseView } from "../../src/view/schema.ts";
import { Card } from "../common/parts.tsx";
import { useKeys } from "../common/use-keys.ts";
import { Reasons, Score } from "./reasons.tsx";
import { Timeline } from "./timeline.tsx";
import "./case.css";

interface CasePanelProps {
  readonly view: CaseView;
  /** What follows the id, what ends its line, and the cards below the attributes. */
  readonly heading?: ReactNode;
  readonly tools?: ReactNode;
  readonly children?: ReactNode;
}

/** One case: its score, its reasons, its events and its attributes. Give it the case's id as its key. */
export function CasePanel({ view, heading, tools, children }: CasePanelProps): ReactElement {
  const reasons = view.assessment?.reasons ?? [];
  const [chosen, setChosen] = useState(
    Math.max(
      0,
      reasons.findIndex(({ events }) => events.length),
    ),
  );
  const panel = useRef<HTMLDivElement>(null);
  const choose = (at: number): void => {
    flushSync(() => setChosen((at + reasons.length) % reasons.length || 0));
    panel.current?.querySelector("tr.chosen")?.scrollIntoView({ block: "nearest" });
  };
  useKeys({ j: () => choose(chosen + 1), k: () => choose(chosen - 1) });
  return (
    <div className="case" ref={panel}>
      <header className="row">
        <h1>{view.case}</h1>
        {view.assessment && <Score assessment={view.assessment} />}
        {heading}
        <span className="row push">{tools}</span>
      </header>
      <div className="stack">
        {view.length ? (
          <>
            <Reasons assessment={view.assessment} chosen={chosen} onChoose={choose} />
            <Timeline view={view} chosen={chosen} />
          </>
        ) : (
          <Card title="Timeline">
            <p className="faint">The log has no events of this case.</p>
          </Card>
        )}
      </div>
      <div className="stack">
        {view.facts.length > 0 && <Facts facts={view.facts} />}
        {children}
      </div>
    </div>
  );
}

const MOST_FACTS = 12;

function Facts({ facts }: Pick<CaseView, "facts">): ReactElement {
  const [all, setAll] = useState(false);
  const first = new Set(facts.toSorted((a, b) => Number(b.unusual) - Number(a.unusual)).slice(0, MOST_FACTS));
  return (
    <Card title="Attributes" aside="beside what is typical">
      <table className="facts ruled">
        <tbody>
          {facts.map(
            (fact) =>
              (all || first.has(fact)) && (
                <tr key={`${fact.name} ${fact.value}`} className={fact.unusual ? "unusual" : undefined}>
                  <th scope="row" className="faint">
                    {fact.name}
                  </th>
                  <td>{fact.value}</td>
                  <td className="faint">
                    {fact.unusual && <b>unusual: </b>}
                    {fact.typical}
                  </td>
                </tr>
              ),
          )}
        </tbody>
      </table>
      {!all && facts.length > MOST_FACTS && (
        <button type="button" className="quiet" onClick={() => setAll(true)}>
          Show all {facts.length}
        </button>
      )}
    </Card>
  );
}
