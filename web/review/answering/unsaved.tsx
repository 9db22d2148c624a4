import type { ReactElement } from "react";
import { Notice } from "../../common/parts.tsx";
import { deedText } from "./action-words.ts";
import type { Action, Decisions } from "./use-decisions.ts";

function actionText(action: Action): string {
  return action.note?.trim() ? `${deedText(action)} (“${action.note.trim()}”)` : deedText(action);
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
              <strong>Not saved yet: {unsaved.map(actionText).join("; ")}.</strong> This browser keeps it, and sends it
              again.
            </>
          )}
        </Notice>
      )}
      {refused && (
        <Notice kind="error">
          <strong>Not saved: {actionText(refused.action)}.</strong> {refused.reason}
        </Notice>
      )}
    </>
  );
}
