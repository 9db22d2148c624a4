import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useRef } from "react";
import type { ConclusionRequest, FindingDetail } from "../../../src/review/findings/finding-schemas.ts";
import { call } from "../../common/api.ts";
import { Notice, oneClick } from "../../common/parts.tsx";
import { adjust } from "../../common/route.ts";
import { useKeys } from "../../common/use-keys.ts";
import { useStored } from "../../common/use-stored.ts";
import { UndoButton } from "../answering/undo-button.tsx";
import { useSession } from "../session.ts";

export function ConclusionBar({ finding }: { finding: FindingDetail }): ReactElement {
  const { id, decision, source, rule } = finding;
  const { decisions } = useSession();
  const [note, setNote] = useStored<string>(sessionStorage, `finding note ${id}`, "");
  const field = useRef<HTMLTextAreaElement>(null);
  const saving = useMutation({
    mutationFn: () => call<{ id: string }>("/api/controls", { id }),
    onSuccess: (control) => adjust("finding", control),
  });
  const conclude = (action: ConclusionRequest["action"]): void => {
    if (action === "accept" && !note.trim()) field.current?.focus();
    else if (decisions.conclude(finding, action, note)) setNote("");
  };
  useKeys({ c: () => conclude("confirm"), a: () => conclude("accept"), m: () => field.current?.focus() });
  return (
    <footer className="answers" aria-busy={decisions.busy}>
      <button type="button" className="deviant" onClick={oneClick(() => conclude("confirm"))}>
        Confirm <kbd>C</kbd>
      </button>
      <button type="button" className="normal" onClick={oneClick(() => conclude("accept"))}>
        Accept as harmless <kbd>A</kbd>
      </button>
      {decision && (
        <button type="button" onClick={oneClick(() => conclude("reopen"))}>
          Reopen
        </button>
      )}
      <textarea
        ref={field}
        rows={1}
        maxLength={10_000}
        aria-label="Note"
        placeholder="Note (M). Accepting takes a reason"
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
      <span className="push" />
      {source === "discovered" && rule && (
        <button type="button" disabled={saving.isPending} onClick={() => saving.mutate()}>
          Save as control
        </button>
      )}
      <UndoButton />
      {saving.error && <Notice kind="error">{saving.error.message}</Notice>}
    </footer>
  );
}
