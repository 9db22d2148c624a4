import { type ReactElement, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { INCOMPLETE } from "../../src/view/formats.ts";
import type { CaseView, Fact } from "../../src/view/schema.ts";
import { Card, Notice } from "../common/parts.tsx";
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
  /** Whether the app has a page for every case, which a monitor has not for those that are closed. */
  readonly linksCases?: boolean;
}

/** One case: its score, its reasons, its events and its attributes. Give it the case's id as its key. */
export function CasePanel({ view, heading, tools, children, linksCases }: CasePanelProps): ReactElement {
  const reasons = view.assessment?.reasons ?? [];
  const [chosen, setChosen] = useState(
    Math.max(
      0,
      reasons.findIndex(
        ({ events, gap, contribution }) =>
          (events.length || gap) && Math.abs(contribution / reasons[0].contribution) > 0.25,
      ),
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
            {view.assessment?.incomplete && <Notice kind="warning">{INCOMPLETE}</Notice>}
            <Reasons assessment={view.assessment} chosen={chosen} onChoose={choose} linksCases={linksCases} />
            <Timeline view={view} chosen={chosen} />
          </>
        ) : (
          <Card title="Timeline">
            <p className="faint">The log has no events of this case.</p>
          </Card>
        )}
      </div>
      <div className="stack">
        {view.facts.length > 0 && <Facts {...view} />}
        {children}
      </div>
    </div>
  );
}

const MOST_FACTS = 10;

function Facts({ facts, assessment }: CaseView): ReactElement {
  const [all, setAll] = useState(false);
  const isReason = (name: string): boolean =>
    !!assessment?.reasons.some(({ text }) => text.startsWith(`${name} is `) || text.startsWith(`${name}: `));
  const interest = ({ name, unusual, typical }: Fact): number =>
    4 * Number(isReason(name)) + 2 * Number(unusual) + Number(!!typical);
  const first = new Set(facts.toSorted((a, b) => interest(b) - interest(a)).slice(0, MOST_FACTS));
  return (
    <Card title="Attributes" aside={facts.some(({ typical }) => typical) && "beside what is typical"}>
      <ul className="facts">
        {facts.map(
          (fact) =>
            (all || first.has(fact)) && (
              <li key={`${fact.name} ${fact.value}`}>
                <span className="faint name">{fact.name}</span>
                {fact.unusual ? <b>{fact.value}</b> : <span>{fact.value}</span>}
                <span className="faint typical">
                  {fact.unusual && <b>unusual: </b>}
                  {fact.typical}
                </span>
              </li>
            ),
        )}
      </ul>
      {!all && facts.length > MOST_FACTS && (
        <button type="button" className="quiet" onClick={() => setAll(true)}>
          Show all {facts.length}
        </button>
      )}
    </Card>
  );
}
