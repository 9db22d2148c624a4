import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { toMessage } from "../../jobs/sent-errors.ts";
import { tokenIn } from "../../serve/token.ts";
import type { RunningView } from "./schemas.ts";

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
  return async ({ alarm, ...view }, key) => {
    const note = alarm && `Alarm ${alarm.id} at event ${alarm.prefix}, with a score of ${alarm.score.toFixed(3)}.`;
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
