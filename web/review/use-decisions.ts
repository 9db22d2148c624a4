import { useRef, useState } from "react";
import { messageOf } from "../../src/core/errors.ts";
import type { Decision, Dossier, Entry, Source } from "../../src/review/schemas.ts";
import { call, randomKey } from "../common/api.ts";
import { useSession } from "./session.ts";

export interface Decisions {
  /** Both say whether the entry was saved. */
  readonly decide: (dossier: Dossier, action: Decision["action"], note: string) => Promise<boolean>;
  readonly undo: () => Promise<boolean>;
  readonly saved?: Entry;
  readonly failure?: string;
}

/** Sends one entry at a time. Keys pressed before `onSaved` has shown the next case are dropped, not applied to it. */
export function useDecisions(onSaved: (entry: Entry) => Promise<unknown>, source?: Source): Decisions {
  const { who, refresh } = useSession();
  const [outcome, setOutcome] = useState<{ saved?: Entry; failure?: string }>({});
  const busy = useRef(false);
  const unconfirmed = useRef({ intent: "", key: "" });
  const send = async (path: string, body: object): Promise<boolean> => {
    if (busy.current) return false;
    busy.current = true;
    // A request whose answer was lost may have been saved, so a second try carries the same key.
    const intent = JSON.stringify([path, body, who]);
    if (unconfirmed.current.intent !== intent) unconfirmed.current = { intent, key: randomKey() };
    try {
      const saved = await call<Entry>(path, { ...body, ...who, key: unconfirmed.current.key });
      unconfirmed.current.intent = "";
      await onSaved(saved);
      setOutcome({ saved });
      refresh();
      return true;
    } catch (error) {
      setOutcome({ failure: messageOf(error) });
      return false;
    } finally {
      busy.current = false;
    }
  };
  return {
    ...outcome,
    decide({ view: { case: id, assessment }, model }, action, note) {
      const seen = assessment && { model, score: assessment.score, verdict: assessment.verdict };
      return send("/api/decisions", { case: id, action, note, seen, source });
    },
    undo: () => send("/api/undo", {}),
  };
}
