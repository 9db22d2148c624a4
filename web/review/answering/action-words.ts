import type { Entry } from "../../../src/review/schemas.ts";

export const ACTION_WORDS: Record<Entry["action"], string> = {
  deviant: "marked deviant",
  normal: "marked normal",
  postpone: "postponed",
  note: "noted",
  clear: "put back in the queue",
  confirm: "confirmed",
  accept: "accepted",
  reopen: "reopened",
  undo: "undone",
  refer: "sent to review",
};

export function actionText({ case: id, finding, action }: Pick<Entry, "case" | "finding" | "action">): string {
  return `${finding?.title ?? id} ${ACTION_WORDS[action]}`;
}

export function whenText({ at }: Pick<Entry, "at">): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
