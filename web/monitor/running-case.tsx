import { type ReactElement, useState } from "react";
import { messageOf } from "../../src/core/errors.ts";
import type { Risks, RunningView } from "../../src/monitor/schemas.ts";
import { scoreText } from "../../src/view/formats.ts";
import { CasePanel } from "../case/case-panel.tsx";
import { ReasonText } from "../case/reasons.tsx";
import { call, withQuery } from "../common/api.ts";
import { Badge, Card, Notice, Waiting } from "../common/parts.tsx";
import { useAnswer } from "../common/use-answer.ts";
import { useKeys } from "../common/use-keys.ts";

export function RunningCase({ id, risks, onBack }: { id: string; risks: Risks; onBack: () => void }): ReactElement {
  const answer = useAnswer<RunningView>(withQuery("/api/case", { case: id }), { version: risks.events });
  const [outcome, setOutcome] = useState<{ kind: "done" | "error"; text: string }>();
  const send = (): Promise<void> =>
    call("/api/referrals", { case: id }).then(
      () => setOutcome({ kind: "done", text: "Sent. Unless it has a label already, it is next in the review app." }),
      (error) => setOutcome({ kind: "error", text: messageOf(error) }),
    );
  useKeys({ escape: onBack, s: send });
  if (!answer.data) return <Waiting answer={answer}>Opening the case</Waiting>;

  const { alarm, ended } = answer.data;
  const tools = (
    <>
      <button
        type="button"
        onClick={send}
        title={risks.canRefer ? undefined : "The monitor needs --review URL for this"}
      >
        Send to review <kbd>S</kbd>
      </button>
      <button type="button" onClick={onBack}>
        Back <kbd>Esc</kbd>
      </button>
    </>
  );
  const heading = (
    <>
      {alarm && <Badge kind="alarm" />} {ended && <span className="badge">{ended}</span>}
    </>
  );
  return (
    <div className="stack">
      {outcome && <Notice kind={outcome.kind}>{outcome.text}</Notice>}
      {answer.error && <Notice kind="warning">{answer.error}</Notice>}
      <CasePanel view={answer.data} heading={heading} tools={tools}>
        {alarm && (
          <Card title="Alarm" aside={`at event ${alarm.prefix}, with a score of ${scoreText(alarm.score)}`}>
            {alarm.reasons.map((text) => (
              <p key={text}>
                <ReasonText text={text} />
              </p>
            ))}
            <code className="faint">{alarm.id}</code>
          </Card>
        )}
      </CasePanel>
    </div>
  );
}
