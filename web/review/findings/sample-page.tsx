import type { ReactElement } from "react";
import type { Drawn } from "../../../src/review/findings/finding-schemas.ts";
import { withQuery } from "../../common/api.ts";
import { CaseLinks } from "../../common/case-links.tsx";
import { Empty, Page, Waiting } from "../../common/parts.tsx";
import { go, linkTo, useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { AnswerBar } from "../answering/answer-bar.tsx";
import { CaseDetailPanel } from "../answering/case-detail.tsx";
import { sampleText } from "./finding-parts.tsx";

/** The cases of one finding, in a random order. */
export function SamplePage(): ReactElement {
  const { id } = useRoute().query;
  const answer = useAnswer<Drawn>(withQuery("/api/finding/next", { id }));
  useKeys({ escape: () => go("finding", { id }) });
  const drawn = answer.stale || answer.error ? undefined : answer.data;
  const back = (
    <a className="button" href={linkTo("finding", { id })}>
      Conclude <kbd>Esc</kbd>
    </a>
  );
  return (
    <>
      {drawn && (
        <p className="notice done" role="status">
          <span>
            {drawn.text ?? drawn.title}
            <CaseLinks ids={drawn.relatedCases} />
          </span>
          <span className="push">{sampleText(drawn.sample)}</span>
        </p>
      )}
      <Page key={drawn?.dossier?.view.case}>
        {!drawn ? (
          <Waiting answer={answer}>Drawing a case</Waiting>
        ) : drawn.dossier ? (
          <CaseDetailPanel detail={drawn.dossier} tools={back} />
        ) : (
          <Empty title="No case of this finding is left">{back}</Empty>
        )}
      </Page>
      <AnswerBar detail={drawn?.dossier} source="finding" />
    </>
  );
}
