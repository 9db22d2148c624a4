import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";
import type { Risks, RunningView } from "../../src/monitor/http/schemas.ts";
import { CasePanel } from "../case/case-panel.tsx";
import { call, randomKey, withQuery } from "../common/api.ts";
import { Badge, Notice, Waiting } from "../common/parts.tsx";
import { useAnswer } from "../common/use-answer.ts";
import { useKeys } from "../common/use-keys.ts";
import { AlarmCard, RelatedCases } from "./alarm-parts.tsx";
import { useOutcomes } from "./outcomes.tsx";

export function RunningCase({ id, risks, onBack }: { id: string; risks: Risks; onBack: () => void }): ReactElement {
  const version = `${risks.events} ${risks.model}`;
  const answer = useAnswer<RunningView>(withQuery("/api/case", { case: id }), { version });
  const referral = useMutation({ mutationFn: (key: string) => call("/api/referrals", { case: id, key }) });
  // After a failure the case may have arrived all the same, so the next try keeps the key.
  const send = (): void => {
    if (!referral.isPending) referral.mutate(referral.isError ? referral.variables : randomKey());
  };
  const outcomes = useOutcomes();
  const alarms = answer.data?.alarms ?? [];
  useKeys({
    escape: onBack,
    s: send,
    d: () => outcomes.record(alarms, "deviant"),
    n: () => outcomes.record(alarms, "normal"),
  });
  if (!answer.data) return <Waiting answer={answer}>Opening the case</Waiting>;

  const { alarm, ended, restartedAfter } = answer.data;
  const tools = (
    <>
      {alarm && (
        <span className="faint">
          <kbd>D</kbd> deviant <kbd>N</kbd> normal
        </span>
      )}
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
      {referral.isSuccess && (
        <Notice kind="done">Sent. Unless it has a label already, it is next in the review app.</Notice>
      )}
      {referral.error && <Notice kind="error">{referral.error.message}</Notice>}
      {restartedAfter && (
        <Notice kind="warning">
          This case left for being idle after event {restartedAfter}, and came back. The score here is of all its
          events, and the one in the list is of those since then.
        </Notice>
      )}
      {answer.error && <Notice kind="warning">{answer.error}</Notice>}
      {outcomes.error && <Notice kind="error">{outcomes.error}</Notice>}
      <CasePanel view={answer.data} heading={heading} tools={tools}>
        {alarms.map((one) => (
          <AlarmCard key={one.id} alarm={one} outcomes={outcomes} />
        ))}
        <RelatedCases view={answer.data} />
      </CasePanel>
    </div>
  );
}
