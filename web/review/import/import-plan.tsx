import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import type { ImportRecord, ImportRequest, Plan } from "../../../src/review/import/import-schemas.ts";
import { call, Refused, randomKey } from "../../common/api.ts";
import { Notice } from "../../common/parts.tsx";
import { inPageTerms } from "../../common/terms.ts";
import { useSession } from "../session.ts";
import { Doing, Failure, useReading } from "./uploads.tsx";

export const IMPORTS = "/api/imports";

/** Sends a request that changes the imports, and then brings the page up to date, whether or not it worked. */
export function useImporting(path: string, onDone?: () => void): UseMutationResult<ImportRecord, Error, object> {
  const { who, refresh } = useSession();
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: object) => call<ImportRecord>(path, { ...body, ...who }),
    onSettled: async (record) => {
      await Promise.all([refresh(), client.refetchQueries({ queryKey: [IMPORTS] })]);
      if (record) onDone?.();
    },
  });
}

export function Changes({ changes }: Pick<Plan, "changes">): ReactElement {
  return (
    <dl className="changes">
      {changes.map(({ topic, text }) => (
        <div key={topic}>
          <dt className="faint">{topic}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

interface ImportPlanProps {
  readonly request: ImportRequest;
  /** On the button that commits. */
  readonly action: string;
  readonly onDone: () => void;
  readonly onCancel: () => void;
  readonly children?: ReactNode;
}

/** Shows what an import will do, and commits it. Give it a new React key for each request. */
export function ImportPlan({ request, action, onDone, onCancel, children }: ImportPlanProps): ReactElement {
  const planned = useReading<Plan>(`${IMPORTS}/plan`, request);
  const commit = useImporting(IMPORTS, onDone);
  // One key for all attempts, so that an import whose reply was lost is not applied again.
  const [key] = useState(randomKey);
  const [accepted, setAccepted] = useState<string>();
  const plan = planned.data;
  const isAsking = !!plan?.warnings.length && !plan.isEmpty;
  const isBusy = planned.isFetching || commit.isPending;
  const isReady = plan && !plan.isEmpty && !isBusy && (!isAsking || accepted === plan.basis);
  const send = (): void =>
    commit.mutate(
      { ...request, basis: plan?.basis, key },
      { onError: (error) => void (error instanceof Refused && planned.refetch()) },
    );
  return (
    <section className="plan" aria-label="What this import does">
      <div className="row">
        <h3>What this import does</h3>
        {children}
      </div>
      {plan && <Changes changes={plan.changes} />}
      {plan?.codedNotices
        .map((notice) => inPageTerms(notice))
        .map((text) => (
          <p key={text} className="faint">
            {text}
          </p>
        ))}
      {plan?.warnings.map((text) => (
        <Notice key={text} kind="warning">
          {text}
        </Notice>
      ))}
      <Failure error={planned.error ?? commit.error} />
      <div className="row">
        {isAsking && (
          <label>
            <input
              type="checkbox"
              checked={accepted === plan.basis}
              onChange={({ target }) => setAccepted(target.checked ? plan.basis : undefined)}
            />{" "}
            Go on all the same
          </label>
        )}
        <button type="button" className="primary" disabled={!isReady} onClick={send}>
          {action}
        </button>
        <button type="button" disabled={commit.isPending} onClick={onCancel}>
          Cancel
        </button>
        <Doing>{commit.isPending ? "Importing" : planned.isFetching ? "Working out the changes" : undefined}</Doing>
        {plan && (
          <span className="faint push">
            {plan.isEmpty ? "It would change nothing." : "You can undo it afterwards."}
          </span>
        )}
      </div>
    </section>
  );
}
