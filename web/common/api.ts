export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [[name, String(value)]],
  );
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** GETs, or POSTs if there is a body. It fails with a message that is fit to show. */
export async function call<Result>(path: string, body?: object): Promise<Result> {
  const sent =
    body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, body && { method: "POST", ...sent }).catch(() => {
    throw new Error("The server does not answer. Start offpath again, and this page carries on.");
  });
  const result = await response
    .json()
    .catch(() => ({ error: `The server's answer was cut short (${response.status}).` }));
  if (!response.ok || result.error) throw new Error(result.error);
  return result;
}

/** Unlike `crypto.randomUUID`, this also works on a page served over plain HTTP. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
