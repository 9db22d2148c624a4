import { useMutation, useMutationState } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import type { ConclusionRequest } from "../../../src/review/findings/finding-schemas.ts";
import type { CaseDetail, Decision, Entry, Next } from "../../../src/review/schemas.ts";
import { call, PROMPT_MS, Refused, randomKey, withQuery } from "../../common/api.ts";
import { adjust, go } from "../../common/route.ts";
import { amendAnswers, askAgain, queryClient } from "../../common/use-answer.ts";

/** Who decides, and in which window. */
export interface Who {
  readonly reviewer: string;
  readonly holder: string;
}

/** What a reviewer did to one case. It is made once, and sent unchanged until the server has it. */
export interface Action extends Pick<Decision, "case" | "note" | "seen" | "source" | "reviewer" | "holder"> {
  readonly action: Exclude<Entry["action"], "refer">;
  readonly finding?: Entry["finding"];
  readonly undoes?: number;
  readonly key: string;
  readonly store: string;
}

export interface Decisions {
  /** Says whether the decision was taken on. */
  readonly decide: (detail: CaseDetail, action: Decision["action"], note: string, source?: Next["source"]) => boolean;
  readonly conclude: (
    finding: NonNullable<Entry["finding"]>,
    action: ConclusionRequest["action"],
    note: string,
  ) => boolean;
  readonly undo: (entry: Entry) => void;
  /** Whether an action is under way, up to when its result has been on screen for a moment. */
  readonly busy: boolean;
  /** The actions that the server has not confirmed, and what holds them up. */
  readonly unsaved: readonly Action[];
  readonly delay?: string;
  readonly saved?: Entry;
  readonly refused?: { readonly action: Action; readonly reason: string };
}

const mutationKey = ["actions"];
/** Nobody has seen a case that was on screen for less, so an answer in this time is a slip of the finger. */
const GLANCE_MS = 300;

/** Actions stay in the browser until they are saved, so that a reload or a closed tab loses none. */
function unsavedIn(store: string): Action[] {
  return JSON.parse(localStorage.getItem(`offpath unsaved ${store}`) ?? "[]");
}

function setUnsaved(store: string, actions: readonly Action[]): void {
  if (actions.length) localStorage.setItem(`offpath unsaved ${store}`, JSON.stringify(actions));
  else localStorage.removeItem(`offpath unsaved ${store}`);
}

function forget({ store, key }: Action): void {
  setUnsaved(
    store,
    unsavedIn(store).filter((action) => action.key !== key),
  );
}

/** Brings the page up to date with a saved entry. */
async function show({ action, case: id, finding }: Entry): Promise<void> {
  void askAgain("/api/state");
  if (finding) {
    await askAgain("/api/finding", "/api/undoable");
    if (action === "undo") go("finding", { id: finding.id });
    return;
  }
  if (action === "note") {
    // Asking for the next case could replace the one that the reviewer is still reading.
    const detail = await call<CaseDetail>(withQuery("/api/case", { case: id }), undefined, {
      timeoutMs: PROMPT_MS,
    }).catch(() => {});
    amendAnswers<Next>("/api/next", (next) =>
      detail && next.dossier?.view.case === id ? { ...next, dossier: detail } : next,
    );
    await askAgain("/api/case", "/api/finding/next", "/api/undoable");
    return;
  }
  const answers = await askAgain("/api/next", "/api/finding/next", "/api/case", "/api/undoable");
  // What an undo took back is always shown, also if that case is not for the queue.
  if (action === "undo" && !answers.some((answer) => (answer as Next).dossier?.view.case === id)) {
    const open = location.hash.startsWith("#case?") ? adjust : go;
    open("case", { id });
  }
  await new Promise((resolve) => setTimeout(resolve, GLANCE_MS));
}

/** Sends actions one at a time, each until it is saved or refused. */
export function useDecisions(store: string, who: Who): Decisions {
  const [outcome, setOutcome] = useState<Pick<Decisions, "saved" | "refused">>({});
  const { mutate } = useMutation({
    mutationKey,
    scope: { id: "actions" },
    mutationFn: (action: Action) =>
      call<Entry>(
        action.action === "undo" ? "/api/undo" : action.finding ? "/api/conclusions" : "/api/decisions",
        { ...action, id: action.finding?.id },
        { timeoutMs: PROMPT_MS },
      ),
    retry: (_, error) => !(error instanceof Refused),
    async onSuccess(saved, action) {
      forget(action);
      setOutcome({ saved });
      await show(saved);
    },
    onError(error, action) {
      forget(action);
      setOutcome({ refused: { action, reason: error.message } });
      void askAgain("/api/undoable");
    },
  });
  const filters = { mutationKey, status: "pending" } as const;
  const underWay = useMutationState({ filters });
  const unconfirmed = underWay.filter(({ variables }) => (variables as Action).key !== outcome.saved?.key);
  const resend = useEffectEvent((actions: readonly Action[]) => {
    for (const action of actions) mutate(action);
  });
  useEffect(() => resend(unsavedIn(store)), [store]);

  // Two keys can come within one frame, so this asks the cache and not the latest rendering.
  const isAny = (passes: (action: Action) => boolean): boolean =>
    queryClient
      .getMutationCache()
      .findAll(filters)
      .some(({ state }) => passes(state.variables as Action));
  const send = (request: Omit<Action, "key" | "store" | "holder">): void => {
    const action = { ...request, ...who, store, key: randomKey() };
    mutate(action);
    setUnsaved(store, [...unsavedIn(store), action]);
  };
  return {
    ...outcome,
    busy: underWay.length > 0,
    unsaved: unconfirmed.map(({ variables }) => variables as Action),
    delay: unconfirmed[0]?.failureReason?.message,
    decide({ view: { case: id, assessment }, model }, action, note, source) {
      // A note leaves the case on screen. After anything else, a further answer would be for a case not yet seen.
      if (action !== "note" && isAny((earlier) => earlier.action !== "note")) return false;
      const seen = assessment && { model, score: assessment.score, verdict: assessment.verdict };
      send({ case: id, action, note, seen, source });
      return true;
    },
    conclude({ id, title }, action, note) {
      if (isAny(() => true)) return false;
      send({ case: "", finding: { id, title }, action, note });
      return true;
    },
    undo(entry) {
      if (!isAny(() => true)) send({ case: entry.case, action: "undo", undoes: entry.id });
    },
  };
}
