import { counted } from "../../core/words.ts";
import type { Backlog } from "../delivery/outbox.ts";
import type { Sender } from "../delivery/sender.ts";

/** What the live page says while alarms do not arrive. */
export function deliveryWarnings({ pending, failed }: Backlog, sender?: Sender): string[] {
  if (!sender)
    return pending + failed
      ? [`This monitor has no webhook, and ${counted(pending + failed, "alarm")} never reached an earlier one.`]
      : [];
  const place = `The webhook at ${sender.host}`;
  const why = sender.gone ? "it answered 410 Gone, so sending has stopped" : sender.fault;
  return [
    pending > 0 && why && `${place} has yet to take ${counted(pending, "alarm")}: ${why}.`,
    failed > 0 && `${place} did not take ${counted(failed, "alarm")} in any attempt.`,
  ].filter((warning) => typeof warning === "string");
}
