import * as z from "zod";

// The fields that several requests and results share.

export const name = z.string().trim().min(1).max(100);
export const caseId = z.string().min(1).max(10_000);
export const note = z.string().max(10_000);
export const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
export const texts = z.array(z.string());
export const globs = z.array(z.string().max(1000)).max(2000).optional();
export const key = z.string().min(1).max(100).optional().describe("A request that repeats a key is applied only once");
export const reviewer = name.optional().describe("By default the name that the server was started with");
export const holder = z.string().max(100).default("").describe("Tells apart the windows of one reviewer");

const mention = z.object({ option: z.string(), value: z.union([z.string(), z.number()]).optional() });

/** A notice or a fault, with the options in it left open for a page to name. */
export const codedMessage = z.object({
  code: z.string(),
  fields: z.record(z.string(), z.unknown()),
  wording: z.array(z.union([z.string(), mention])).readonly(),
});
export const codedMessages = z.array(codedMessage).readonly();
