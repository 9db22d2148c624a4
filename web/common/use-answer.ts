import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query";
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
}

const RETRY_MS = 2000;
const SLOW_MS = 10 * 60_000;

// The server is often on this machine, so it matters little whether the browser thinks itself online.
const persistent = { networkMode: "always", retry: true, retryDelay: RETRY_MS } as const;

export const queryClient = new QueryClient({
  defaultOptions: {
    // Nothing on screen changes unless the page asks, and a page that is opened again never starts with an old answer.
    queries: { ...persistent, refetchOnWindowFocus: false, refetchOnReconnect: false, gcTime: 0 },
    mutations: { networkMode: "always" },
  },
});

/** The server's answer to a request. After a failure it keeps asking. */
export function useAnswer<Result>(path: string, { body, version, every }: Asking = {}): Answer<Result> {
  const request = JSON.stringify([path, body]);
  // What is polled is cheap, so it finds out a frozen server. Other requests may have to read a large log.
  const timeoutMs = every ? PROMPT_MS : SLOW_MS;
  const { data, failureReason, refetch } = useQuery({
    queryKey: [path, body, version],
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
