import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { getPath } from "hono/utils/url";
import type * as z from "zod";
import { packageFacts } from "../core/built-file.ts";
import { InputError, messageOf, NotFound, NotSaved } from "../core/errors.ts";
import { message } from "../core/messages.ts";
import { failure, failureBody } from "./failure.ts";
import { guard } from "./guard.ts";
import { splitPath } from "./token.ts";

class TooLarge extends InputError {}

/** The body of a request as it arrives, refused as soon as it is known to be over `mostBytes`. */
export async function* bodyOf(c: Context, mostBytes: number): AsyncGenerator<Uint8Array> {
  const refusal = (): Error =>
    new TooLarge("request-too-large", `This is over the limit of ${mostBytes / 2 ** 20} MB for one request.`, {
      mostBytes,
    });
  if (Number(c.req.header("content-length")) > mostBytes) throw refusal();
  let bytes = 0;
  // Node's own stream spares the cost of a web stream around it. It stays open, so that a refusal can be sent.
  for await (const chunk of c.env.incoming.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > mostBytes) throw refusal();
    yield chunk;
  }
}

export async function textOf(c: Context, mostBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bodyOf(c, mostBytes)) chunks.push(chunk);
  return new TextDecoder().decode(Buffer.concat(chunks));
}

interface Route<Query, Body, Result> {
  readonly summary: string;
  readonly query?: z.ZodType<Query> & z.ZodObject;
  /** A JSON body, or the media type of one that the handler reads itself. */
  readonly body?: z.ZodType<Body> | string;
  /** A JSON result, or the media type of the handler's own response. */
  readonly returns: z.ZodType<Result> | string;
}

const MOST_JSON_BYTES = 16 << 20;
const FAILURE = { description: "What was wrong, and the remedy", ...contentOf(failureBody) };

/** A media type gets a plain JSON schema, which is shown but not checked. */
function contentOf(kind: z.ZodType | string): { content: Record<string, { schema: z.ZodType | { type: "string" } }> } {
  return {
    content:
      typeof kind === "string" ? { [kind]: { schema: { type: "string" } } } : { "application/json": { schema: kind } },
  };
}

/** Hands the validator a body of bounded size. It counts as JSON under any Content-Type, since `curl -d` names another. */
const boundedJson: MiddlewareHandler = async (c, next) => {
  Object.assign(c.req.bodyCache, { text: Promise.resolve(await textOf(c, MOST_JSON_BYTES)) });
  c.req.raw.headers.set("content-type", "application/json");
  await next();
};

function refuseInvalid(result: { success: true } | { success: false; error: z.ZodError }): undefined {
  if (result.success) return;
  const [issue] = result.error.issues;
  const field = issue.path.join(".");
  throw new InputError("invalid-request", `${field || "The request"}: ${issue.message}. See /openapi.json.`, { field });
}

function answerTo(error: Error, c: Context): Response {
  // The validator throws this for the one fault that comes before a schema's.
  if (error instanceof HTTPException)
    return failure(c, 400, message("not-json", "The body is not JSON. See /openapi.json."));
  if (!(error instanceof InputError))
    return failure(c, 500, message("unexpected", `Unexpected error: ${messageOf(error)}`));
  if (!(error instanceof TooLarge))
    return failure(c, error instanceof NotFound ? 404 : error instanceof NotSaved ? 507 : 400, error);
  c.header("Connection", "close");
  return failure(c, 413, error);
}

/** An HTTP API behind the guard. Each route is checked against the schemas that /openapi.json shows. */
export class Api {
  readonly app = new OpenAPIHono({
    getPath: (request) => splitPath(getPath(request)).route,
    defaultHook: refuseInvalid,
  });

  constructor(title: string, token: string) {
    const { app } = this;
    app.use(guard(token));
    app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
    const info = { title, version: packageFacts().version };
    app.doc31("/openapi.json", { openapi: "3.1.0", info, security: [{ token: [] }] });
    app.notFound((c) => failure(c, 404, message("unknown-route", "There is no such page. See /openapi.json.")));
    app.onError(answerTo);
  }

  on<Query, Body, Result>(
    method: "get" | "post" | "put",
    path: string,
    { summary, query, body, returns }: Route<Query, Body, Result>,
    handle: (
      request: { query: Query; body: Body },
      c: Context,
    ) => NoInfer<Result> | Response | Promise<NoInfer<Result> | Response>,
  ): void {
    const request: RouteConfig["request"] = { query, body: body ? { required: true, ...contentOf(body) } : undefined };
    const responses = { 200: { description: summary, ...contentOf(returns) }, default: FAILURE };
    const middleware = typeof body === "object" ? [boundedJson] : [];
    const route: RouteConfig = { method, path, summary, request, responses, middleware };
    this.app.openapi(route, async (c: Context) => {
      const given = { query: c.req.valid("query" as never) as Query, body: c.req.valid("json" as never) as Body };
      const result = await handle(given, c);
      return result instanceof Response ? result : c.json(result as object);
    });
  }
}
