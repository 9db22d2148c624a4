import { unescape as decoded } from "node:querystring";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { lasting } from "../../core/words.ts";
import type { Delivery } from "./outbox.ts";
import { keysIn, SECRET_VARIABLE, signedHeaders } from "./signing.ts";

export interface WebhookOptions {
  /** The URL to which each alarm is posted, at least once and signed. */
  readonly webhook?: string;
  /** By default the variable OFFPATH_WEBHOOK_SECRET. Without either, a service makes one and keeps it in its store. */
  readonly webhookSecret?: string;
}

/** What came of one attempt. */
export interface Reply {
  /** Absent if the alarm arrived. It holds nothing that the receiver wrote, and no part of the URL. */
  readonly fault?: string;
  readonly status?: number;
  /** How long the receiver asked to be left alone. */
  readonly waitMs?: number;
}

export const TIMEOUT_MS = 15_000;
const MOST_WAIT_MS = 3_600_000;
const OVERLOADED = [429, 502, 504];
const NETWORK_FAULTS: Record<string, string> = {
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "it broke off the connection",
  UND_ERR_SOCKET: "it broke off the connection",
  ENOTFOUND: "its name is not known",
};

/** Checks the options, and gives the keys that the user has set, if any. */
export function givenKeys({ webhook, webhookSecret }: WebhookOptions): Buffer[] | undefined {
  if (webhook === undefined) {
    if (webhookSecret === undefined) return undefined;
    throw new InputError("option-needs-other", said`${option("webhookSecret")} needs ${option("webhook")}.`, {
      option: "webhookSecret",
      needs: "webhook",
    });
  }
  // A webhook's URL is often a secret itself, so it is not quoted.
  if (!/^https?:\/\//i.test(webhook) || !URL.canParse(webhook))
    throw new InputError(
      "not-a-webhook-url",
      said`${option("webhook")} takes a URL such as https://example.com/alarms.`,
    );
  if (webhookSecret !== undefined) return keysIn(webhookSecret, "`webhookSecret`");
  const variable = process.env[SECRET_VARIABLE];
  return variable ? keysIn(variable, SECRET_VARIABLE) : undefined;
}

/** The receiver of alarms. */
export class Webhook {
  /** All of the URL that may be shown. */
  readonly host: string;
  readonly #url: URL;
  readonly #keys: readonly Buffer[];
  readonly #timeoutMs: number;
  readonly #headers: Record<string, string> = { "content-type": "application/json", "user-agent": "offpath" };

  constructor(address: string, keys: readonly Buffer[], timeoutMs = TIMEOUT_MS) {
    const url = new URL(address);
    if (url.username || url.password)
      this.#headers.authorization = `Basic ${Buffer.from(decoded(`${url.username}:${url.password}`)).toString("base64")}`;
    url.username = url.password = "";
    this.host = url.host;
    this.#url = url;
    this.#keys = keys;
    this.#timeoutMs = timeoutMs;
  }

  /** One attempt, which `attempt` can end early. It never rejects. */
  async post({ id, body }: Delivery, attempt = new AbortController()): Promise<Reply> {
    const timer = setTimeout(() => attempt.abort(), this.#timeoutMs);
    try {
      const headers = { ...this.#headers, ...signedHeaders(this.#keys, id, body, Date.now()) };
      const { signal } = attempt;
      const response = await fetch(this.#url, { method: "POST", headers, body, redirect: "manual", signal });
      // The body is never read, since it could be endless.
      response.body?.cancel().catch(() => {});
      const { ok, status } = response;
      if (ok) return { status };
      const redirect = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
      return { status, fault: `it answered ${status}${redirect}`, waitMs: waitAskedBy(response) };
    } catch (error) {
      if (attempt.signal.aborted) return { fault: `it did not answer within ${lasting(this.#timeoutMs)}` };
      const { code = "", message } = (error as { cause?: NodeJS.ErrnoException }).cause ?? {};
      if (message === "bad port") return { fault: "its port is one that web clients may not use" };
      return { fault: NETWORK_FAULTS[code] ?? `it could not be reached${code && ` (${code})`}` };
    } finally {
      clearTimeout(timer);
    }
  }
}

function waitAskedBy({ headers, status }: Response): number {
  const text = headers.get("retry-after") ?? "";
  const asked = /^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now();
  if (asked > 0) return Math.min(asked, MOST_WAIT_MS);
  return OVERLOADED.includes(status) ? 1000 : 0;
}
