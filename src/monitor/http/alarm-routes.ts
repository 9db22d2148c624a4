import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { Api } from "../../serve/api.ts";
import type { MonitorBackend } from "../backends/backend.ts";
import type { Sender } from "../delivery/sender.ts";
import type { Outcome } from "../outcomes/outcome-store.ts";
import { precisionOf } from "../outcomes/precision.ts";
import { recordOutcomes } from "../outcomes/record.ts";
import { precision, precisionRequest, receipt, reportedOutcome } from "../outcomes/schemas.ts";
import { promptly } from "./promptly.ts";
import { type Deliveries, deliveries, done, type Standing } from "./schemas.ts";

const MOST_LISTED = 100;
const OUTCOMES_AT_ONCE = 10_000;

/** The routes for what follows an alarm: its delivery and its outcome. */
export function addAlarmRoutes(api: Api, backend: MonitorBackend, sender?: Sender): void {
  const { outcomes } = backend.records;
  // `recordOutcomes` checks the body, since it can say which outcome of a list is wrong.
  const { $schema, ...one } = z.toJSONSchema(reportedOutcome);
  const body = z.unknown().meta({ anyOf: [one, { type: "array", items: one }] });
  api.on(
    "post",
    "/api/outcomes",
    {
      summary: "Takes what alarmed cases turned out to be, one or an array. The latest counts",
      body,
      returns: receipt,
    },
    ({ body }) => recordOutcomes(outcomes, body),
  );
  api.on(
    "get",
    "/api/precision",
    { summary: "How often the alarms were right, over time", query: precisionRequest, returns: precision },
    async ({ query }) => precisionOf(await outcomes.days(), query.by),
  );
  api.on(
    "get",
    "/api/deliveries",
    { summary: "The alarms that the webhook has yet to take", returns: deliveries },
    () => deliveriesOf(backend, sender),
  );
  api.on(
    "post",
    "/api/deliveries/retry",
    { summary: "Sends every pending and failed alarm to the webhook now", returns: done },
    () => retryDeliveries(sender).then(() => ({ done: true as const })),
  );
}

export async function deliveriesOf({ records: { outbox } }: MonitorBackend, sender?: Sender): Promise<Deliveries> {
  const [backlog, waiting] = await Promise.all([outbox.backlog(), outbox.list(MOST_LISTED)]);
  return {
    ...backlog,
    host: sender?.host,
    delivered: sender?.counts.delivered ?? 0,
    gone: !!sender?.gone,
    waiting: waiting.map(({ id, case: caseId, attempts, due, fault }) => ({
      alarmId: id,
      case: caseId,
      attempts,
      nextAttempt: due === null ? null : new Date(due).toISOString(),
      fault,
    })),
  };
}

export async function retryDeliveries(sender?: Sender): Promise<void> {
  if (!sender)
    throw new InputError("no-webhook", said`This monitor has no webhook. Start it with ${option("webhook")}.`);
  await sender.retry();
}

/** Looks the alarms' outcomes up, and returns a function that gives an alarm with its outcome. */
export async function outcomeAdder(
  backend: MonitorBackend,
  alarms: readonly { id: string }[],
): Promise<<Alarm extends { id: string }>(alarm: Alarm) => Alarm & { outcome?: Outcome }> {
  const ids = alarms.map(({ id }) => id);
  const known = new Map<string, Outcome>();
  for (let from = 0; from < ids.length; from += OUTCOMES_AT_ONCE) {
    const some = ids.slice(from, from + OUTCOMES_AT_ONCE);
    const found = await promptly(backend, ({ outcomes }) => outcomes.outcomesOf(some));
    if (!found) break;
    for (const [at, outcome] of found.entries()) if (outcome) known.set(some[at], outcome);
  }
  return (alarm) => ({ ...alarm, outcome: known.get(alarm.id) });
}

export async function withOutcomes<Case extends Standing>(backend: MonitorBackend, cases: Case[]): Promise<Case[]> {
  const raised = cases.flatMap(({ alarms }) => alarms);
  const add = await outcomeAdder(backend, raised);
  return cases.map((one) => ({ ...one, alarm: one.alarm && add(one.alarm), alarms: one.alarms.map(add) }));
}
