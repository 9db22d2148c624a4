import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { toMessage } from "../../jobs/sent-errors.ts";
import { tokenIn } from "../../serve/token.ts";
import type { RunningView, ShownAlarm } from "./schemas.ts";

/** A case may break any number of controls, and the review app limits a note. */
const MOST_NOTE = 10_000;

function noteOn({ id, prefix, control, score }: ShownAlarm): string {
  const why = control ? `for the control ${quoted(control)}` : `with a score of ${score.toFixed(3)}`;
  return `Alarm ${id} at event ${prefix}, ${why}.`;
}

/**
 * Returns a function that queues a case in the review app at `address`, which is the URL that it printed. An address
 * without a token gets `sharedToken`, which keeps the secret off the command line.
 */
export function referrerTo(address: string, sharedToken?: string): (view: RunningView, key?: string) => Promise<void> {
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new InputError(
      "not-a-review-address",
      said`${option("review")} takes the address that the review app printed, such as http://127.0.0.1:4680/.`,
    );
  const { host } = new URL(address);
  const token = tokenIn(address) ?? sharedToken;
  return async ({ alarm, alarms, ...view }, key) => {
    const note = alarm && alarms.map(noteOn).join(" ").slice(0, MOST_NOTE);
    const body = JSON.stringify({ view, note, alarm: !!alarm, reviewer: "monitor", key });
    try {
      const response = await fetch(new URL("api/referrals", address), {
        method: "POST",
        headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
        body,
        redirect: "error",
        signal: AbortSignal.timeout(10_000),
      });
      const { error, code = "unexpected", wording = String(error), fields } = await response.json();
      if (!response.ok) throw new InputError(code, wording, fields);
    } catch (error) {
      const { code, fields, wording } = toMessage(error);
      throw new InputError(
        "referral-failed",
        said`The review app at ${host} did not take the case (${wording}). Check that it runs, and ${option("review")}.`,
        { host, cause: { code, fields } },
      );
    }
  };
}
