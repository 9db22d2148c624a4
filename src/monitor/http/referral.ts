import { InputError, messageOf } from "../../core/errors.ts";
import { tokenIn } from "../../serve/token.ts";
import type { RunningView } from "./schemas.ts";

/**
 * Returns a function that queues a case in the review app at `address`, which is the URL that it printed. An address
 * without a token gets `sharedToken`, which keeps the secret off the command line.
 */
export function referrerTo(address: string, sharedToken?: string): (view: RunningView, key?: string) => Promise<void> {
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new InputError("--review takes the address that offpath review printed, such as http://127.0.0.1:4680/.");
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
      const { error } = await response.json();
      if (!response.ok) throw new Error(error);
    } catch (error) {
      throw new InputError(
        `The review app at ${host} did not take the case (${messageOf(error)}). Check that it runs, and --review.`,
      );
    }
  };
}
