import { message } from "../../core/messages.ts";
import type { MonitorBackend } from "../backends/backend.ts";
import { Sender } from "./sender.ts";
import { keysIn } from "./signing.ts";
import { givenKeys, Webhook } from "./webhook.ts";

/** The webhook that a service's options name, if any, with the store's secret unless the user has set one. */
async function webhookOf({ context, records }: MonitorBackend): Promise<Webhook | undefined> {
  const { webhook } = context.options;
  if (webhook === undefined) return undefined;
  const given = givenKeys(context.options);
  if (given) return new Webhook(webhook, given);
  const { secret, place } = await records.keptSecret();
  const keys = keysIn(secret, place);
  context.notify(message("webhook-secret-kept", `Alarms are signed with the secret in ${place}.`, { place }));
  return new Webhook(webhook, keys);
}

export async function startSender(backend: MonitorBackend): Promise<Sender | undefined> {
  const webhook = await webhookOf(backend);
  return webhook && new Sender(backend.records.outbox, webhook, backend.context.notify);
}
