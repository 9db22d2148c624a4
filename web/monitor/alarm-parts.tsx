import type { ReactElement } from "react";
import type { RunningView, ShownAlarm } from "../../src/monitor/http/schemas.ts";
import { scoreText } from "../../src/view/formats.ts";
import { ReasonText } from "../case/reasons.tsx";
import { CaseLinks } from "../common/case-links.tsx";
import { Badge, Card } from "../common/parts.tsx";
import { useRoute } from "../common/route.ts";
import { OutcomeButtons, type Outcomes } from "./outcomes.tsx";

/** An alarm in one line of a list. */
export function AlarmSummary({ alarm: { control, prefix, reasons } }: { alarm: ShownAlarm }): ReactElement {
  return (
    <>
      <Badge kind="alarm" />{" "}
      <span className="faint">
        at event {prefix}
        {control ? ", for the control" : ":"}
      </span>{" "}
      {control ? <b>{control}</b> : reasons[0]?.split("; normal cases")[0]}
    </>
  );
}

export function AlarmCard({ alarm, outcomes }: { alarm: ShownAlarm; outcomes: Outcomes }): ReactElement {
  const { page } = useRoute();
  const { id, control, prefix, score, reasons, relatedCases } = alarm;
  return (
    <Card
      title={control ? `Alarm: ${control}` : "Alarm"}
      aside={
        control ? `a control, broken at event ${prefix}` : `at event ${prefix}, with a score of ${scoreText(score)}`
      }
    >
      {reasons.map((text) => (
        <p key={text}>
          <ReasonText text={text} />
        </p>
      ))}
      {relatedCases && (
        <p>
          <span className="faint">Related:</span>
          <CaseLinks ids={relatedCases} page={page} />
        </p>
      )}
      <div className="row">
        <OutcomeButtons alarm={alarm} outcomes={outcomes} />
        <code className="push faint">{id}</code>
      </div>
    </Card>
  );
}

/** The earlier cases that the present reasons are about, unless an alarm already links them. */
export function RelatedCases({ view: { assessment, alarms } }: { view: RunningView }): ReactElement | null {
  const { page } = useRoute();
  const linked = new Set(alarms.flatMap(({ relatedCases = [] }) => relatedCases));
  const reasons = assessment?.reasons.filter(({ relatedCases }) => relatedCases?.some((id) => !linked.has(id)));
  if (!reasons?.length) return null;
  return (
    <Card title="Related cases">
      {reasons.map(({ text, relatedCases }) => (
        <p key={text}>
          <ReasonText text={text} />
          <CaseLinks ids={relatedCases} page={page} />
        </p>
      ))}
    </Card>
  );
}
