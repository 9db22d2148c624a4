import { type KeyboardEvent, type ReactElement, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Decision, Dossier, Entry } from "../../src/review/schemas.ts";
import { Notice } from "../common/parts.tsx";
import { useKeys } from "../common/use-keys.ts";
import { useStored } from "../common/use-stored.ts";
import type { Decisions } from "./use-decisions.ts";

export const DEEDS: Record<Entry["action"], string> = {
  deviant: "marked deviant",
  normal: "marked normal",
  postpone: "postponed",
  note: "noted",
  clear: "put back in the queue",
  undo: "undone",
  refer: "sent to review",
};

/** It stays in place from case to case. If the note field lost its focus, the rest of a note would act as keys. */
export function AnswerBar({ dossier, decisions }: { dossier?: Dossier; decisions: Decisions }): ReactElement {
  const { saved, failure, undo } = decisions;
  // A note stays with the case that was on screen when the typing began.
  const [writingOn, setWritingOn] = useState<Dossier>();
  const noted = writingOn ?? dossier;
  const [note, setNote] = useStored<string>(sessionStorage, `note ${noted?.view.case}`, "");
  const field = useRef<HTMLTextAreaElement>(null);
  const giveBack = (text: string): void => setNote((typedSince) => `${text} ${typedSince}`.trim());
  const decide = async (action: Decision["action"]): Promise<void> => {
    if (!noted) return;
    setNote("");
    if (!(await decisions.decide(noted, action, note))) giveBack(note);
  };
  const undone = dossier?.history.find(({ id, action }) => id === saved?.undoes && action !== "note");
  const restoreNote = useEffectEvent(() => undone?.note && setNote((draft) => draft || (undone.note ?? "")));
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each answer that is taken back
  useEffect(() => void restoreNote(), [undone?.id]);
  const postpone = dossier?.label || dossier?.postponed ? undefined : () => decide("postpone");
  useKeys({
    d: () => decide("deviant"),
    n: () => decide("normal"),
    p: postpone,
    m: () => field.current?.focus(),
    u: undo,
  });
  const saveOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    field.current?.blur();
    if (note.trim()) decide("note");
  };
  return (
    <>
      {failure && <Notice kind="error">{failure}</Notice>}
      <footer className="answers">
        <button type="button" className="deviant" disabled={!dossier} onClick={() => decide("deviant")}>
          <span aria-hidden>▲</span> Deviant <kbd>D</kbd>
        </button>
        <button type="button" className="normal" disabled={!dossier} onClick={() => decide("normal")}>
          <span aria-hidden>●</span> Normal <kbd>N</kbd>
        </button>
        {postpone ? (
          <button type="button" disabled={!dossier} onClick={postpone}>
            Postpone <kbd>P</kbd>
          </button>
        ) : (
          <button type="button" onClick={() => decide("clear")}>
            {dossier?.label ? "Remove label" : "Back in the queue"}
          </button>
        )}
        {noted?.view.case !== dossier?.view.case && <b className="clipped">Note on {noted?.view.case}</b>}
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
          onFocus={() => setWritingOn(dossier)}
          onBlur={() => setWritingOn(undefined)}
        />
        <span className="push faint clipped" role="status">
          {saved && `Saved: ${saved.case} ${DEEDS[saved.action]}`}
        </span>
        <button type="button" onClick={undo}>
          Undo <kbd>U</kbd>
        </button>
      </footer>
    </>
  );
}
