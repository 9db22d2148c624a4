import { useCallback, useEffect, useRef, useState } from "react";
import { messageOf } from "../../src/core/errors.ts";
import { call } from "./api.ts";

export interface Answer<Result> {
  /** The latest that came, which stays on screen while the next is on its way. */
  readonly data?: Result;
  readonly error?: string;
  /** Whether `data` answers another request than the present one. */
  readonly stale: boolean;
  /** Resolves with what came, if anything did. */
  readonly reload: () => Promise<Result | undefined>;
}

interface Asking {
  readonly body?: object;
  /** Asks again whenever this changes, and every so many milliseconds. */
  readonly version?: unknown;
  readonly every?: number;
}

const RETRY_MS = 2000;

/** The server's answer to a request. After a failure it keeps asking. */
export function useAnswer<Result>(path: string, { body, version, every }: Asking = {}): Answer<Result> {
  const request = JSON.stringify([path, body]);
  const [state, setState] = useState<{ data?: Result; error?: string; request?: string }>({});
  const latest = useRef(0);
  // A caller may hold on to `reload` while the page moves on to another request.
  const present = useRef(request);
  useEffect(() => {
    present.current = request;
  }, [request]);
  const reload = useCallback(async (): Promise<Result | undefined> => {
    const turn = ++latest.current;
    const asked = present.current;
    const [ownPath, ownBody] = JSON.parse(asked);
    try {
      const data = await call<Result>(ownPath, ownBody ?? undefined);
      if (turn === latest.current) setState({ data, request: asked });
      return data;
    } catch (error) {
      if (turn === latest.current) setState((before) => ({ ...before, error: messageOf(error) }));
      return undefined;
    }
  }, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new request or version is the reason to ask again
  useEffect(() => void reload(), [reload, request, version]);
  useEffect(() => {
    const wait = state.error ? RETRY_MS : every;
    const timer = wait ? setTimeout(reload, wait) : undefined;
    return () => clearTimeout(timer);
  }, [reload, state, every]);
  return { data: state.data, error: state.error, stale: state.request !== request, reload };
}
