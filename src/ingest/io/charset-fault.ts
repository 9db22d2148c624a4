import type { Message } from "../../core/messages.ts";

/** Whether a reading failed because the text is in another encoding. */
export function asksForCharset({ wording }: Message): boolean {
  return wording.some((part) => typeof part === "object" && part.option === "charset");
}
