import { createContext, useContext } from "react";
import type { State } from "../../src/review/schemas.ts";
import type { Decisions, Who } from "./answering/use-decisions.ts";

export interface Session {
  readonly decisions: Decisions;
  readonly state: State;
  readonly refresh: () => Promise<unknown>;
  readonly who: Who;
}

/** A review starts from the findings, unless it was given known cases or has alarms waiting. */
export function homePage({ counts }: State): "findings" | "review" {
  return counts.imported + counts.alarms ? "review" : "findings";
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}
