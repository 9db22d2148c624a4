import type { ReactElement } from "react";
import type { CaseDetail } from "../../../src/review/schemas.ts";
import { withQuery } from "../../common/api.ts";
import { Page, Waiting } from "../../common/parts.tsx";
import { useRoute } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { AnswerBar } from "./answer-bar.tsx";
import { CaseDetailPanel } from "./case-detail.tsx";

/** Any one case, to read or to label again. */
export function CasePage(): ReactElement {
  const { id } = useRoute().query;
  const answer = useAnswer<CaseDetail>(withQuery("/api/case", { case: id }));
  useKeys({ escape: () => history.back() });
  const detail = answer.stale ? undefined : answer.data;
  const back = (
    <button type="button" onClick={() => history.back()}>
      Back <kbd>Esc</kbd>
    </button>
  );
  return (
    <>
      <Page key={id}>
        {detail ? (
          <CaseDetailPanel detail={detail} tools={back} />
        ) : (
          <Waiting answer={answer}>Opening the case</Waiting>
        )}
      </Page>
      <AnswerBar detail={detail} />
    </>
  );
}
