import type { ReactElement } from "react";
import { Notice } from "../../common/parts.tsx";
import { actionText } from "./action-words.ts";
import type { Action, Decisions } from "./use-decisions.ts";

function textWithNote(action: Action): string {
  return action.note?.trim() ? `${actionText(action)} (“${action.note.trim()}”)` : actionText(action);
}

/** What is wrong with the server, and which of the reviewer's actions it does not have. */
export function Unsaved({ decisions, serverError }: { decisions: Decisions; serverError?: string }): ReactElement {
  const { unsaved, delay, refused } = decisions;
  const trouble = delay ?? serverError;
  return (
    <>
      {trouble && (
        <Notice kind="error">
          {trouble}{" "}
          {unsaved.length > 0 && (
            <>
              <strong>Not saved yet: {unsaved.map(textWithNote).join("; ")}.</strong> This browser keeps it, and sends
              it again.
            </>
          )}
        </Notice>
      )}
      {refused && (
        <Notice kind="error">
          <strong>Not saved: {textWithNote(refused.action)}.</strong> {refused.reason}
        </Notice>
      )}
    </>
  );
}
