import type { ReactElement } from "react";
import { NO_MODEL, scoreText, signed, UNUSUAL_ONLY } from "../../src/view/formats.ts";
import type { Assessment } from "../../src/view/schema.ts";
import { CaseLinks } from "../common/case-links.tsx";
import { Bar, Card } from "../common/parts.tsx";

/** A reason's number: filled and square towards deviant, hollow and round away from it. */
export function Mark({ at, contribution }: { at: number; contribution: number }): ReactElement {
  return <span className={`mark ${contribution > 0 ? "towards" : "away"}`}>{at + 1}</span>;
}

export function ReasonText({ text }: { text: string }): ReactElement {
  const cut = text.lastIndexOf("; normal cases: ");
  if (cut < 0) return <span className="said">{text}</span>;
  return (
    <span className="said">
      {text.slice(0, cut)} <span className="faint">· {text.slice(cut + 2)}</span>
    </span>
  );
}

export function Score({
  assessment: { score, threshold, verdict, incomplete, unusualOnly },
}: {
  assessment: Assessment;
}): ReactElement {
  return (
    <div className="score">
      <strong>{scoreText(score)}</strong>
      <span className="gauge" title={`Cases are flagged from ${scoreText(threshold)}`}>
        <Bar share={score} kind={verdict} />
        <i style={{ left: `${100 * threshold}%` }} />
      </span>
      <span className="faint">
        {verdict === "deviant" ? "flagged" : "not flagged"}{" "}
        {incomplete ? "while incomplete" : unusualOnly ? "as unusual" : "by the model"}
      </span>
    </div>
  );
}

interface ReasonsProps {
  readonly assessment?: Assessment;
  readonly chosen: number;
  readonly onChoose: (at: number) => void;
  readonly linksCases?: boolean;
}

export function Reasons({ assessment, chosen, onChoose, linksCases }: ReasonsProps): ReactElement {
  if (!assessment?.reasons.length) {
    const why = assessment ? "Nothing in this case stands out." : NO_MODEL;
    return (
      <Card title="Reasons">
        <p className="faint">{why}</p>
      </Card>
    );
  }
  const { reasons, baselineScore, unusualOnly } = assessment;
  const largest = Math.abs(reasons[0].contribution);
  return (
    <Card
      title="Reasons"
      aside={
        <>
          {unusualOnly ? "+ is more unusual; a usual" : "+ raises the odds; a normal"} case scores{" "}
          {scoreText(baselineScore)} <kbd>J</kbd> <kbd>K</kbd>
        </>
      }
    >
      <ol className="reasons">
        {reasons.map(({ text, contribution, relatedCases = [] }, at) => (
          <li key={text}>
            <button type="button" aria-pressed={at === chosen} onClick={() => onChoose(at)}>
              <Mark at={at} contribution={contribution} />
              <ReasonText text={text} />
              <Bar share={Math.abs(contribution) / largest} kind={contribution > 0 ? "deviant" : "normal"} />
              <span className="number">{signed(contribution)}</span>
            </button>
            {linksCases && relatedCases.length > 0 && (
              <p className="faint related">
                <span>
                  Compare with <CaseLinks ids={relatedCases} />
                </span>
              </p>
            )}
          </li>
        ))}
      </ol>
      {unusualOnly && <p className="faint meaning">{UNUSUAL_ONLY}</p>}
    </Card>
  );
}
