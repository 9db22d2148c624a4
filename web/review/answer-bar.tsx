import { type KeyboardEvent, type ReactElement, useRef } from "react";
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
  clear: "label removed",
  undo: "undone",
  refer: "sent to review",
};

export function AnswerBar({ dossier, decisions }: { dossier?: Dossier; decisions: Decisions }): ReactElement {
  const { saved, failure, undo } = decisions;
  useKeys({ u: undo });
  return (
    <>
      {failure && <Notice kind="error">{failure}</Notice>}
      <footer className="answers">
        {dossier && <Answers key={dossier.view.case} dossier={dossier} decisions={decisions} />}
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

function Answers({ dossier, decisions }: { dossier: Dossier; decisions: Decisions }): ReactElement {
  const [note, setNote] = useStored<string>(sessionStorage, `note ${dossier.view.case}`, "");
  const field = useRef<HTMLTextAreaElement>(null);
  const decide = async (action: Decision["action"]): Promise<void> => {
    if (await decisions.decide(dossier, action, note)) setNote("");
  };
  useKeys({
    d: () => decide("deviant"),
    n: () => decide("normal"),
    p: () => decide("postpone"),
    m: () => field.current?.focus(),
  });
  const saveOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    field.current?.blur();
    if (note.trim()) decide("note");
  };
  return (
    <>
      <button type="button" className="deviant" onClick={() => decide("deviant")}>
        <span aria-hidden>▲</span> Deviant <kbd>D</kbd>
      </button>
      <button type="button" className="normal" onClick={() => decide("normal")}>
        <span aria-hidden>●</span> Normal <kbd>N</kbd>
      </button>
      <button type="button" onClick={() => decide("postpone")}>
        Postpone <kbd>P</kbd>
      </button>
      {dossier.label && (
        <button type="button" onClick={() => decide("clear")}>
          Remove label
        </button>
      )}
      <textarea
        ref={field}
        rows={1}
        maxLength={10_000}
        aria-label="Note"
        placeholder="Note (M)"
        value={note}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={saveOnEnter}
      />
    </>
  );
}
