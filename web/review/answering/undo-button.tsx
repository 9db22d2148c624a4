import { type ReactElement, useState } from "react";
import type { Undoable } from "../../../src/review/schemas.ts";
import { withQuery } from "../../common/api.ts";
import { Notice, oneClick } from "../../common/parts.tsx";
import { useAnswer } from "../../common/use-answer.ts";
import { useKeys } from "../../common/use-keys.ts";
import { useSession } from "../session.ts";
import { actionText, whenText } from "./action-words.ts";

/** An entry that is older, or from another window, may no longer be on the reviewer's mind. */
const SITTING_MS = 30 * 60_000;

/** Names the entry that it would take back, and asks first if that is from an earlier sitting. */
export function UndoButton(): ReactElement {
  const { who, decisions } = useSession();
  const { data, stale } = useAnswer<Undoable>(withQuery("/api/undoable", { ...who }));
  const entry = stale ? undefined : data?.entry;
  const [askedAbout, setAskedAbout] = useState<number>();
  const isAsking = entry !== undefined && entry.id === askedAbout;
  const confirm = (): void => {
    setAskedAbout(undefined);
    if (entry) decisions.undo(entry);
  };
  const undo = (): void => {
    if (entry?.holder === who.holder && Date.now() - Date.parse(entry.at) < SITTING_MS) confirm();
    else setAskedAbout(entry?.id);
  };
  useKeys({ u: undo, y: isAsking ? confirm : undefined });
  return (
    <>
      <button type="button" className="undo" disabled={!entry} onClick={oneClick(undo)}>
        <span className="clipped">Undo{entry && `: ${actionText(entry)}`}</span> <kbd>U</kbd>
      </button>
      {isAsking && (
        <Notice kind="warning">
          Your latest entry is from an earlier sitting: <b>{actionText(entry)}</b> on {whenText(entry)}.{" "}
          <button type="button" onClick={oneClick(confirm)}>
            Take it back <kbd>Y</kbd>
          </button>{" "}
          <button type="button" onClick={() => setAskedAbout(undefined)}>
            Keep it
          </button>
        </Notice>
      )}
    </>
  );
}
