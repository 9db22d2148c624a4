import type { ReactElement } from "react";
import type { Goal } from "../../../src/active/picks.ts";
import { counted } from "../../../src/core/words.ts";
import type { Next } from "../../../src/review/schemas.ts";
import { Empty, Notice, Page, Switch, Waiting } from "../../common/parts.tsx";
import { linkTo } from "../../common/route.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { useStored } from "../../common/use-stored.ts";
import { useSession } from "../session.ts";
import { AnswerBar } from "./answer-bar.tsx";
import { CaseDetailPanel } from "./case-detail.tsx";
import { WhyPicked } from "./why-picked.tsx";

const GOALS = [
  ["find", "Find deviants"],
  ["learn", "Teach the model"],
] as const;

export function ReviewPage(): ReactElement {
  const { state, who } = useSession();
  const [goal, setGoal] = useStored<Goal>(localStorage, "goal", "find");
  // The case on screen never changes by itself, or a key could answer one that the reviewer has not seen.
  const answer = useAnswer<Next>("/api/next", { body: { goal, holder: who.holder } });
  const { source, edition = Infinity, dossier: detail } = answer.data ?? {};
  useKeys({ g: () => setGoal(goal === "find" ? "learn" : "find") });
  const tools = (
    <>
      <Switch label="Goal" options={GOALS} value={goal} onChange={setGoal} />
      <kbd>G</kbd>
    </>
  );
  return (
    <>
      {state.log?.parts.some(({ id }) => id > edition) && (
        <Notice kind="warning">
          Another log has been loaded since this came up.{" "}
          <button type="button" onClick={answer.reload}>
            Go on with {state.log.name}
          </button>
        </Notice>
      )}
      <Page key={detail?.view.case}>
        {!answer.data || answer.error ? (
          <Waiting answer={answer}>Picking the first case</Waiting>
        ) : detail ? (
          <CaseDetailPanel detail={detail} why={<WhyPicked {...answer.data} />} tools={tools} />
        ) : (
          <Empty title="No case is left to review">
            <p>Every case has a label, is postponed, or is with another reviewer.</p>
            <p className="row">
              {state.counts.postponed > 0 && (
                <a href={linkTo("cases", { filter: "postponed" })}>
                  Open {counted(state.counts.postponed, "postponed case")}
                </a>
              )}
              <a href={linkTo("data")}>Load another log</a>
              <button type="button" onClick={answer.reload}>
                Look again
              </button>
            </p>
          </Empty>
        )}
      </Page>
      <AnswerBar detail={answer.error ? undefined : detail} source={source} />
    </>
  );
}
