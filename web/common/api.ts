import { inPageTerms } from "./terms.ts";

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [[name, String(value)]],
  );
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A server that takes longer than this over a cheap request counts as frozen. */
export const PROMPT_MS = 4000;

/** The server has turned a request down, and would do so again. */
export class Refused extends Error {}

/** GETs, or POSTs if there is a body. It fails with a message that is fit to show. */
export async function call<Result>(
  path: string,
  body?: object,
  { signal, timeoutMs }: { signal?: AbortSignal; timeoutMs?: number } = {},
): Promise<Result> {
  const sent =
    body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const timeout = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
  const signals = [signal, timeout].filter((given) => given !== undefined);
  const noReply = (): never => {
    throw new Error(
      timeout?.aborted
        ? "The server does not answer. It is busy or frozen, and this page keeps trying."
        : "The server does not answer. Start offpath again, and this page carries on.",
    );
  };
  const init = { ...(body && { method: "POST", ...sent }), signal: AbortSignal.any(signals) };
  const response = await fetch(path, init).catch(noReply);
  const result = await response.json().catch(noReply);
  if (response.ok && !result.error) return result;
  const text = result.wording ? inPageTerms(result) : result.error;
  throw [400, 404, 413].includes(response.status) ? new Refused(text) : new Error(text);
}

/** Unlike `crypto.randomUUID`, this also works on a page served over plain HTTP. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
