import { resolve } from "node:path";
import { checkAmong } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { EventRecord } from "../../ingest/read-log.ts";
import type { Model } from "../../model/model.ts";
import type { Api } from "../../serve/api.ts";
import { checkServeOptions, listen, type ServeOptions } from "../../serve/listen.ts";
import { makePrivate, storedToken } from "../../serve/token.ts";
import type { MonitorBackend } from "../backends/backend.ts";
import type { SharedOptions } from "../backends/redis-backend.ts";
import { Rescorer } from "../backends/rescorer.ts";
import { startSender } from "../delivery/service-delivery.ts";
import { givenKeys } from "../delivery/webhook.ts";
import { JoinedLines, type JoinOptions } from "../input/joined-lines.ts";
import { checkEarly } from "../options.ts";
import { precisionOf } from "../outcomes/precision.ts";
import { recordOutcomes } from "../outcomes/record.ts";
import { type GivenOutcome, type OutcomeReceipt, PERIODS, type Period, type Precision } from "../outcomes/schemas.ts";
import { deliveriesOf, retryDeliveries } from "./alarm-routes.ts";
import { referrerTo } from "./referral.ts";
import { addMonitorRoutes } from "./routes.ts";
import type { Deliveries } from "./schemas.ts";

export interface ServiceOptions extends Omit<SharedOptions, "keepEvents">, ServeOptions, JoinOptions {
  /** Shares a stream in this Redis with other monitors. The state is then kept there, and HTTP needs a `port`. */
  readonly redis?: string;
  /** Without Redis, the folder that keeps the state: offpath.monitor by default. */
  readonly store?: string;
  /** The address of a review app, to which the page can send cases. */
  readonly review?: string;
}

export interface MonitorService {
  readonly url?: string;
  readonly token?: string;
  /** As over HTTP. */
  send(events: readonly (EventRecord | string)[]): ReturnType<MonitorBackend["accept"]>;
  swap(model: Model): void;
  /** Stores what alarmed cases turned out to be. The latest outcome of an alarm counts. */
  recordOutcomes(outcomes: GivenOutcome | readonly GivenOutcome[]): Promise<OutcomeReceipt>;
  /** How often the alarms were right, by those outcomes. */
  precision(by?: Period): Promise<Precision>;
  /** The alarms that the webhook has yet to take. */
  deliveries(): Promise<Deliveries>;
  /** Sends them all now, also those that have failed. */
  retryDeliveries(): Promise<void>;
  close(): Promise<void>;
}

/** Runs a monitor as a service, which loses no event that it acknowledged and repeats no alarm. */
export async function serveMonitor(options: ServiceOptions): Promise<MonitorService> {
  const { redis, store = "offpath.monitor", review } = options;
  checkServeOptions(options);
  // A bad URL or secret is refused before a store is made.
  givenKeys(options);
  if (redis !== undefined && options.store !== undefined)
    throw new InputError(
      "conflicting-options",
      said`With ${option("redis")} the state is kept there. Drop ${option("store")}.`,
      { options: ["redis", "store"] },
    );
  const refer = review === undefined ? undefined : referrerTo(review, options.token);
  checkEarly(options.model);
  const joined = await JoinedLines.open(options.model.layout, options);
  // Loaded here, so that importing the library does not load prom-client.
  const { metricsOf } = await import("./metrics.ts");
  const backend =
    redis === undefined
      ? await (await import("../backends/sqlite-backend.ts")).SqliteBackend.open(resolve(store), options, joined)
      : await (await import("../backends/redis-backend.ts")).RedisBackend.open(redis, options, joined);
  if (redis === undefined) await makePrivate(store);
  const sender = await startSender(backend).catch((error) => backend.close().then(() => Promise.reject(error)));
  const closeBackend = async (): Promise<void> => {
    await sender?.stop();
    await backend.close();
  };
  const rescorer = new Rescorer(backend);
  const site = {
    page: "monitor",
    usualPort: 4681,
    keptToken: () => ("keptToken" in backend ? backend.keptToken() : storedToken(store)),
    addRoutes: (api: Api) => addMonitorRoutes(api, backend, rescorer, metricsOf(backend, sender), refer, sender),
  } as const;
  const served =
    redis !== undefined && options.port === undefined
      ? undefined
      : await listen(site, options).catch((error) => closeBackend().then(() => Promise.reject(error)));
  rescorer.start();
  return {
    url: served?.url,
    token: served?.token,
    send: (events) =>
      backend.accept(events.map((event) => (typeof event === "string" ? event : JSON.stringify(event)))),
    swap(model) {
      backend.swap(model);
      rescorer.start();
    },
    recordOutcomes: (outcomes) => recordOutcomes(backend.records.outcomes, outcomes),
    async precision(by) {
      checkAmong("by", by, PERIODS);
      return precisionOf(await backend.records.outcomes.days(), by);
    },
    deliveries: () => deliveriesOf(backend, sender),
    retryDeliveries: () => retryDeliveries(sender),
    async close() {
      rescorer.stop();
      await served?.close();
      await closeBackend();
    },
  };
}
