import type { ReactElement } from "react";
import { counted } from "../../../src/core/words.ts";
import type { Drawn } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { LinkedText } from "../../common/case-links.tsx";
import { Empty, Page, Waiting } from "../../common/parts.tsx";
import { go, linkTo, useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { AnswerBar } from "../answering/answer-bar.tsx";
import { CaseDetailPanel } from "../answering/case-detail.tsx";
import { ConfirmedShare, useFilter } from "./finding-parts.tsx";

/** The cases of one finding, in a random order. A filter is only carried along, since it would bias the sample. */
export function SamplePage(): ReactElement {
  const { id } = useRoute().query;
  const finding = { id, ...useFilter() };
  const answer = useAnswer<Drawn>(withQuery("/api/finding/next", { id }));
  useKeys({ escape: () => go("finding", finding) });
  const drawn = answer.stale || answer.error ? undefined : answer.data;
  const back = (
    <a className="button" href={linkTo("finding", finding)}>
      Conclude <kbd>Esc</kbd>
    </a>
  );
  return (
    <>
      {drawn && (
        <div className="sampling" role="status">
          <div className="row">
            <b>{drawn.title}</b>
            <span className="faint">{counted(drawn.cases, "case")}, in a random order</span>
            <span className="push">
              <ConfirmedShare {...drawn.sample} />
            </span>
          </div>
          {drawn.text && (
            <p>
              {drawn.events?.length
                ? `At ${drawn.events.length > 1 ? "events" : "event"} ${drawn.events.join(", ")}`
                : "In this case"}
              : <LinkedText text={drawn.text} ids={drawn.relatedCases} />
            </p>
          )}
        </div>
      )}
      <Page key={drawn?.dossier?.view.case}>
        {!drawn ? (
          <Waiting answer={answer}>Drawing a case</Waiting>
        ) : drawn.dossier ? (
          <CaseDetailPanel detail={drawn.dossier} tools={back} />
        ) : (
          <Empty title="Every case of this finding is answered or postponed">{back}</Empty>
        )}
      </Page>
      <AnswerBar detail={drawn?.dossier} source="finding" />
    </>
  );
}
