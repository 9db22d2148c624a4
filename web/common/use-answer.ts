import { keepPreviousData, type Query, QueryClient, useQuery } from "@tanstack/react-query";
import { call, PROMPT_MS } from "./api.ts";

export interface Answer<Result> {
  /** The latest that came, which stays on screen while the next is on its way. */
  readonly data?: Result;
  readonly error?: string;
  /** Whether `data` answers another request than the present one. */
  readonly stale: boolean;
  /** Resolves once the new answer has come. */
  readonly reload: () => Promise<Result | undefined>;
}

interface Asking {
  readonly body?: object;
  /** Asks again whenever this changes, and every so many milliseconds. */
  readonly version?: unknown;
  readonly every?: number;
  /** What tells this request from others. By default its path and body. */
  readonly identity?: unknown;
}

const RETRY_MS = 2000;
const SLOW_MS = 10 * 60_000;

// The server is often on this machine, so it matters little whether the browser thinks itself online.
const persistent = { networkMode: "always", retry: true, retryDelay: RETRY_MS } as const;

export const queryClient = new QueryClient({
  defaultOptions: {
    // Nothing on screen changes unless the page asks, and a page that is opened again never starts with an old answer.
    queries: { ...persistent, refetchOnWindowFocus: false, refetchOnReconnect: false, gcTime: 0 },
    mutations: { ...persistent, retry: false },
  },
});

interface Reply<Result> {
  readonly request: string;
  readonly result: Result;
}

/** Repeats the page's requests to some routes, and resolves with the new answers. */
export async function askAgain(...routes: string[]): Promise<unknown[]> {
  const shown = { type: "active", predicate: ({ queryKey }: Query) => routes.includes(queryKey[0] as string) } as const;
  // An answer that is already on its way may be from before the change.
  await queryClient.cancelQueries(shown);
  await queryClient.refetchQueries(shown);
  return queryClient.getQueriesData<Reply<unknown>>(shown).flatMap(([, reply]) => (reply ? [reply.result] : []));
}

/** Changes the answers that the page has from a route, without asking again. */
export function amendAnswers<Result>(route: string, amend: (result: Result) => Result): void {
  queryClient.setQueriesData<Reply<Result>>(
    { queryKey: [route] },
    (reply) => reply && { ...reply, result: amend(reply.result) },
  );
}

/** The server's answer to a request. After a failure it keeps asking. */
export function useAnswer<Result>(
  path: string,
  { body, version, every, identity = [path, body] }: Asking = {},
): Answer<Result> {
  const request = JSON.stringify(identity);
  // What is polled is cheap, so it finds out a frozen server. Other requests may have to read a large log.
  const timeoutMs = every ? PROMPT_MS : SLOW_MS;
  const { data, failureReason, refetch } = useQuery({
    queryKey: [path.split("?")[0], request, version],
    queryFn: async ({ signal }) => ({ request, result: await call<Result>(path, body, { signal, timeoutMs }) }),
    placeholderData: keepPreviousData,
    refetchInterval: every,
  });
  return {
    data: data?.result,
    error: failureReason?.message,
    stale: data?.request !== request,
    reload: async () => (await refetch()).data?.result,
  };
}
