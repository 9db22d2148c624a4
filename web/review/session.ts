import { createContext, useContext } from "react";
import type { State } from "../../src/review/schemas.ts";

export interface Session {
  readonly state: State;
  readonly refresh: () => Promise<unknown>;
  /** Who decides, and in which window. */
  readonly who: { readonly reviewer: string; readonly holder: string };
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}
