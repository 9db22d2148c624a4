import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { getPath } from "hono/utils/url";
import * as z from "zod";
import { packageFacts } from "../core/built-file.ts";
import { InputError, messageOf, NotFound, NotSaved } from "../core/errors.ts";
import { guard } from "./guard.ts";
import { splitPath } from "./token.ts";

class TooLarge extends InputError {}

/** The body of a request as it arrives, refused as soon as it is known to be over `mostBytes`. */
export async function* bodyOf(c: Context, mostBytes: number): AsyncGenerator<Uint8Array> {
  const refusal = (): Error => new TooLarge(`This is over the limit of ${mostBytes / 2 ** 20} MB for one request.`);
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
const FAILURE = { description: "What was wrong, and the remedy", ...contentOf(z.object({ error: z.string() })) };

function contentOf(kind: z.ZodType | string): { content: Record<string, { schema: z.ZodType }> } {
  return {
    content: typeof kind === "string" ? { [kind]: { schema: z.string() } } : { "application/json": { schema: kind } },
  };
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new InputError(`${path.join(".") || "The request"}: ${message}. See /openapi.json.`);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("The body is not JSON. See /openapi.json.");
  }
}

/** An HTTP API behind the guard. Each route is checked against the schemas that /openapi.json shows. */
export class Api {
  readonly app = new OpenAPIHono({ getPath: (request) => splitPath(getPath(request)).route });

  constructor(title: string, token: string) {
    const { app } = this;
    app.use(guard(token));
    app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
    const info = { title, version: packageFacts().version };
    app.doc31("/openapi.json", { openapi: "3.1.0", info, security: [{ token: [] }] });
    app.notFound((c) => c.json({ error: "There is no such page. See /openapi.json." }, 404));
    app.onError((error, c) => {
      if (!(error instanceof InputError)) return c.json({ error: `Unexpected error: ${messageOf(error)}` }, 500);
      const status =
        error instanceof NotFound ? 404 : error instanceof NotSaved ? 507 : error instanceof TooLarge ? 413 : 400;
      return c.json({ error: error.message }, status, status === 413 ? { Connection: "close" } : {});
    });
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
    this.app.openAPIRegistry.registerPath({ method, path, summary, request, responses });
    this.app.on(method, path, async (c) => {
      const given = {
        query: query && checked(query, c.req.query()),
        body: typeof body === "object" ? checked(body, parsed(await textOf(c, MOST_JSON_BYTES))) : undefined,
      };
      const result = await handle(given as { query: Query; body: Body }, c);
      return result instanceof Response ? result : c.json(result as object);
    });
  }
}
