import { type KeyboardEvent, type ReactElement, useRef, useState } from "react";
import type { FindingDetail } from "../../../src/review/findings/finding-schemas.ts";
import { oneClick } from "../../common/parts.tsx";
import { useKeys } from "../../common/use-keys.ts";
import { useStored } from "../../common/use-stored.ts";
import { UndoButton } from "../answering/undo-button.tsx";
import type { FindingAction } from "../answering/use-decisions.ts";
import { useSession } from "../session.ts";

export function ConclusionBar({ finding }: { finding: FindingDetail }): ReactElement {
  const { id, decision, source, rule, cases } = finding;
  const { decisions } = useSession();
  const [note, setNote] = useStored<string>(sessionStorage, `finding note ${id}`, "");
  const [asksReason, setAsksReason] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const conclude = (action: FindingAction): void => {
    if (action === "accept" && !note.trim()) {
      setAsksReason(true);
      field.current?.focus();
    } else if (decisions.conclude(finding, action, note)) setNote("");
  };
  const leaveOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (asksReason && !note.trim()) return;
    field.current?.blur();
    if (asksReason) conclude("accept");
  };
  const changeControl = (action: FindingAction) => () => void decisions.conclude(finding, action, "");
  const save = source === "discovered" && rule ? changeControl("save") : undefined;
  const concluding = { c: () => conclude("confirm"), a: () => conclude("accept"), m: () => field.current?.focus() };
  useKeys({ ...(cases > 0 && concluding), s: save });
  return (
    <footer className="answers" aria-busy={decisions.busy}>
      {cases > 0 && (
        <>
          <button type="button" className="deviant" onClick={oneClick(concluding.c)}>
            Confirm <kbd>C</kbd>
          </button>
          <button type="button" className="normal" onClick={oneClick(concluding.a)}>
            Accept as harmless <kbd>A</kbd>
          </button>
          <textarea
            ref={field}
            rows={1}
            maxLength={10_000}
            aria-label="Note"
            placeholder={asksReason ? "Why is it harmless? Enter accepts it" : "Note for the conclusion (M)"}
            value={note}
            onChange={(event) => setNote(event.target.value)}
            onKeyDown={leaveOnEnter}
            onBlur={() => setAsksReason(false)}
          />
        </>
      )}
      {decision && (
        <button type="button" onClick={oneClick(() => conclude("reopen"))}>
          Reopen
        </button>
      )}
      <span className="push" />
      {save && (
        <button type="button" title="Test this rule in every later log" onClick={oneClick(save)}>
          Save as control <kbd>S</kbd>
        </button>
      )}
      {source === "control" && (
        <button type="button" onClick={oneClick(changeControl("remove"))}>
          Remove control
        </button>
      )}
      <UndoButton />
    </footer>
  );
}
