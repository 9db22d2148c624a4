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
  const isMovingOn = useRef(false);
  const underWay = useRef<Promise<boolean>>(undefined);
  const unconfirmed = useRef({ intent: "", key: "" });
  const deliver = async (path: string, body: object): Promise<boolean> => {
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
    }
  };
  // A note leaves the case on screen, so it waits its turn and lets an answer wait behind it. A failure stops the rest.
  const send = async (path: string, body: object, movesOn: boolean): Promise<boolean> => {
    if (movesOn && isMovingOn.current) return false;
    if (movesOn) isMovingOn.current = true;
    const turn = (underWay.current ?? Promise.resolve(true)).then((isSaved) => isSaved && deliver(path, body));
    underWay.current = turn;
    const isSaved = await turn;
    if (underWay.current === turn) underWay.current = undefined;
    if (movesOn) isMovingOn.current = false;
    return isSaved;
  };
  return {
    ...outcome,
    decide({ view: { case: id, assessment }, model }, action, note) {
      const seen = assessment && { model, score: assessment.score, verdict: assessment.verdict };
      return send("/api/decisions", { case: id, action, note, seen, source }, action !== "note");
    },
    undo: () => send("/api/undo", {}, true),
  };
}
