import { type KeyboardEvent, type ReactElement, useEffect, useEffectEvent, useRef, useState } from "react";
import type { CaseDetail, Decision, Next } from "../../../src/review/schemas.ts";
import { oneClick } from "../../common/parts.tsx";
import { useKeys } from "../../common/use-keys.ts";
import { useStored } from "../../common/use-stored.ts";
import { useSession } from "../session.ts";
import { actionText } from "./action-words.ts";
import { UndoButton } from "./undo-button.tsx";

/** It stays in place from case to case. If the note field lost its focus, the rest of a note would act as keys. */
export function AnswerBar({ detail, source }: { detail?: CaseDetail; source?: Next["source"] }): ReactElement {
  const { decisions } = useSession();
  const { saved, busy } = decisions;
  // A note stays with the case that was on screen when the typing began.
  const [writingOn, setWritingOn] = useState<CaseDetail>();
  const noted = writingOn ?? detail;
  const [note, setNote] = useStored<string>(sessionStorage, `note ${noted?.view.case}`, "");
  const field = useRef<HTMLTextAreaElement>(null);
  const decide = (action: Decision["action"]): void => {
    if (noted && decisions.decide(noted, action, note, source)) setNote("");
  };
  const undone = detail?.history.find(({ id, action }) => id === saved?.undoes && action !== "note");
  const restoreNote = useEffectEvent(() => undone?.note && setNote((draft) => draft || (undone.note ?? "")));
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each answer that is taken back
  useEffect(() => void restoreNote(), [undone?.id]);
  const postpone = detail?.label || detail?.postponed ? undefined : () => decide("postpone");
  useKeys({
    d: () => decide("deviant"),
    n: () => decide("normal"),
    p: postpone,
    m: () => field.current?.focus(),
  });
  const saveOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    field.current?.blur();
    if (note.trim()) decide("note");
  };
  return (
    <footer className="answers" aria-busy={busy}>
      <button type="button" className="deviant" disabled={!detail} onClick={oneClick(() => decide("deviant"))}>
        <span aria-hidden>▲</span> Deviant <kbd>D</kbd>
      </button>
      <button type="button" className="normal" disabled={!detail} onClick={oneClick(() => decide("normal"))}>
        <span aria-hidden>●</span> Normal <kbd>N</kbd>
      </button>
      {postpone ? (
        <button type="button" disabled={!detail} onClick={oneClick(postpone)}>
          Postpone <kbd>P</kbd>
        </button>
      ) : (
        <button type="button" onClick={oneClick(() => decide("clear"))}>
          {detail?.label ? "Remove label" : "Back in the queue"}
        </button>
      )}
      {noted?.view.case !== detail?.view.case && <b className="clipped">Note on {noted?.view.case}</b>}
      <textarea
        ref={field}
        rows={1}
        maxLength={10_000}
        readOnly={!noted}
        aria-label="Note"
        placeholder="Note (M)"
        value={note}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={saveOnEnter}
        onFocus={() => setWritingOn(detail)}
        onBlur={() => setWritingOn(undefined)}
      />
      <span className="push faint clipped" role="status">
        {busy ? "Saving" : saved && `Saved: ${actionText(saved)}`}
      </span>
      <UndoButton />
    </footer>
  );
}
