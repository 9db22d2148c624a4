import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { thousands } from "../../src/core/words.ts";
import type { Deliveries } from "../../src/monitor/http/schemas.ts";
import { call } from "../common/api.ts";
import { CaseLinks } from "../common/case-links.tsx";
import { Card, Empty, Figure, Notice, oneClick, Waiting } from "../common/parts.tsx";
import { askAgain, useAnswer } from "../common/use-answer.ts";
import { POLL_MS } from "./polling.ts";

export function DeliveriesPage(): ReactElement {
  const answer = useAnswer<Deliveries>("/api/deliveries", { every: POLL_MS });
  const retry = useMutation({
    mutationFn: () => call("/api/deliveries/retry", {}),
    onSuccess: () => askAgain("/api/deliveries", "/api/risks"),
  });
  if (!answer.data) return <Waiting answer={answer}>Asking the monitor</Waiting>;

  const { host, pending, failed, delivered, waiting } = answer.data;
  if (!host && !waiting.length)
    return (
      <Empty title="This monitor has no webhook">
        <p>
          Start it with <code>--webhook URL</code>, and it posts each alarm there.
        </p>
      </Empty>
    );
  const tools = host && (
    <button type="button" className="primary" disabled={retry.isPending} onClick={oneClick(retry.mutate)}>
      Retry all now
    </button>
  );
  return (
    <div className="stack">
      <h1 className="unseen">Deliveries</h1>
      {answer.error && <Notice kind="warning">{answer.error}</Notice>}
      {retry.error && <Notice kind="error">{retry.error.message}</Notice>}
      <div className="figures">
        <Figure value={thousands(delivered)}>delivered since this monitor started</Figure>
        <Figure value={thousands(pending)}>pending, and still to be sent</Figure>
        <Figure value={thousands(failed)}>failed in every attempt, and kept for a retry</Figure>
      </div>
      {waiting.length ? (
        <Card title={`Waiting for ${host ?? "a webhook"}`} aside={tools}>
          <WaitingTable {...answer.data} />
        </Card>
      ) : (
        <div className="card">
          <Empty title={`No alarm waits for ${host}`} />
        </div>
      )}
    </div>
  );
}

function WaitingTable({ host, gone, pending, failed, waiting }: Deliveries): ReactElement {
  const nextText = (time: string): string => (gone || !host ? "stopped" : `${time.slice(0, 10)} ${time.slice(11, 19)}`);
  return (
    <div className="scroll">
      <table className="ruled">
        <thead>
          <tr>
            <th>Case</th>
            <th>Alarm</th>
            <th className="number">Attempts</th>
            <th>Next attempt (UTC)</th>
            <th>Why the latest failed</th>
          </tr>
        </thead>
        <tbody>
          {waiting.map(({ alarmId, case: id, attempts, nextAttempt, fault }) => (
            <tr key={alarmId}>
              <th scope="row" className="clipped">
                <CaseLinks ids={[id]} page="deliveries" />
              </th>
              <td>
                <code className="faint">{alarmId}</code>
              </td>
              <td className="number">{attempts}</td>
              <td className="tight">
                {nextAttempt ? nextText(nextAttempt) : <span className="badge deviant">failed</span>}
              </td>
              <td>{fault}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pending + failed > waiting.length && (
        <p className="faint">
          These are the first {waiting.length} of {thousands(pending + failed)}.
        </p>
      )}
    </div>
  );
}
