import type { Registry } from "prom-client";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { message, option, said } from "../../core/messages.ts";
import { MOST_MODEL_BYTES, parseModel } from "../../model/model-file.ts";
import { type Api, textOf } from "../../serve/api.ts";
import { failure } from "../../serve/failure.ts";
import type { MonitorBackend } from "../backends/backend.ts";
import { requestOf } from "../backends/idempotency.ts";
import type { Rescorer } from "../backends/rescorer.ts";
import type { Sender } from "../delivery/sender.ts";
import { alarmsOf } from "../engine/running-case.ts";
import { postedEvents } from "../input/posted-events.ts";
import { resultLine } from "../results.ts";
import { addAlarmRoutes, outcomeAdder, withOutcomes } from "./alarm-routes.ts";
import { deliveryWarnings } from "./delivery-warning.ts";
import { risksOf, runningView } from "./live-view.ts";
import { promptly } from "./promptly.ts";
import type { referrerTo } from "./referral.ts";
import * as schemas from "./schemas.ts";

const MOST_EVENT_BYTES = 16 << 20;
const JSON_LINES = "application/x-ndjson";

export function addMonitorRoutes(
  api: Api,
  backend: MonitorBackend,
  rescorer: Rescorer,
  metrics: Registry,
  refer?: ReturnType<typeof referrerTo>,
  sender?: Sender,
): void {
  addAlarmRoutes(api, backend, sender);
  const summary =
    "Takes one event, an array of them or JSON Lines, up to 16 MB, and answers once they are safe. A request that repeats an Idempotency-Key header gets the first answer again";
  api.on("post", "/api/events", { summary, body: JSON_LINES, returns: JSON_LINES }, async (_, c) => {
    const text = await textOf(c, MOST_EVENT_BYTES);
    const request = requestOf(c.req.header("idempotency-key"), text);
    const { form, lines, numbers } = postedEvents(text, c.req.header("content-type"), backend.context.scorer.reader);
    const results = await backend.accept(lines, request);
    if (form === "one" && "error" in results[0]) {
      // An answer that an older offpath kept for this key has no code.
      const { code = "bad-event", error, fields } = results[0];
      throw new InputError(code, error, fields);
    }
    const texts = results.map((result, at) =>
      "queued" in result
        ? '{"queued":true}\n'
        : resultLine("error" in result ? { ...result, line: numbers[at] } : result),
    );
    const body = form === "array" ? `[${texts.join(",")}]` : texts.join("");
    return c.body(body, 200, { "Content-Type": form === "lines" ? JSON_LINES : "application/json" });
  });
  api.on(
    "get",
    "/api/risks",
    {
      summary: "The running cases most at risk, or the latest alarms",
      query: schemas.risksRequest,
      returns: schemas.risks,
    },
    async ({ query }) => {
      const risks = risksOf(backend, query);
      // Cases also come without a swap, when this monitor takes over a partition.
      if (risks.outdated) rescorer.start();
      const [backlog, cases] = await Promise.all([
        promptly(backend, ({ outbox }) => outbox.backlog()),
        withOutcomes(backend, risks.cases),
      ]);
      return {
        ...risks,
        canRefer: !!refer,
        hasWebhook: !!sender,
        warnings: [...risks.warnings, ...(backlog ? deliveryWarnings(backlog, sender) : [])],
        cases,
      };
    },
  );
  api.on(
    "get",
    "/api/alarms",
    { summary: "Every alarm that is still remembered", returns: z.array(schemas.alarm) },
    async () => {
      const alarms = backend
        .trackers()
        .flatMap(({ registry }) => [...registry.cases.values()].flatMap(alarmsOf).sort((a, b) => a.number - b.number));
      return alarms.map(await outcomeAdder(backend, alarms));
    },
  );
  api.on(
    "get",
    "/api/case",
    { summary: "An open or alarmed case, with its reasons", query: schemas.caseRequest, returns: schemas.runningCase },
    async ({ query }) => {
      const [view] = await withOutcomes(backend, [await runningView(backend, query.case)]);
      return view;
    },
  );
  api.on(
    "post",
    "/api/referrals",
    { summary: "Sends a case to the review app", body: schemas.referralRequest, returns: schemas.done },
    async ({ body }) => {
      if (!refer)
        throw new InputError(
          "no-review-app",
          said`This monitor knows no review app. Start it with ${option("review")} and the address of one.`,
        );
      await refer(await runningView(backend, body.case), body.key);
      return { done: true as const };
    },
  );
  api.on(
    "put",
    "/api/model",
    { summary: "Swaps in a model file. Open cases and alarms stay", body: "application/json", returns: schemas.done },
    async (_, c) => {
      backend.swap(await parseModel(await textOf(c, MOST_MODEL_BYTES), "the request"));
      rescorer.start();
      return { done: true as const };
    },
  );
  api.on(
    "get",
    "/health",
    { summary: "200 while events can be taken, and else 503. It needs no token", returns: schemas.health },
    (_, c) =>
      backend.trouble
        ? failure(c, 503, message("store-unavailable", "Events cannot be stored at the moment."))
        : { status: "ok" as const },
  );
  api.on("get", "/metrics", { summary: "Prometheus metrics", returns: "text/plain" }, async (_, c) =>
    c.body(await metrics.metrics(), 200, { "Content-Type": metrics.contentType }),
  );
}
