import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import * as z from "zod";
import { type Message, worded } from "../core/messages.ts";

const mention = z.object({ option: z.string(), value: z.union([z.string(), z.number()]).optional() });

export const failureBody = z.object({
  error: z.string().describe("What was wrong and the remedy, with options named as in the library"),
  code: z.string().describe("The kind of failure. The words may change, but this stays"),
  fields: z.record(z.string(), z.unknown()).describe("The values that it is about"),
  wording: z.array(z.union([z.string(), mention])).describe("The same text, with its options left open"),
});

/** The answer to any request that fails. */
export function failure(c: Context, status: ContentfulStatusCode, { code, fields, wording }: Message): Response {
  return c.json({ error: worded({ wording }), code, fields, wording }, status);
}
