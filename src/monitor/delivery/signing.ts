import { createHmac, randomBytes } from "node:crypto";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { fileError, InputError } from "../../core/errors.ts";

// Signatures follow the symmetric scheme of Standard Webhooks, https://www.standardwebhooks.com.

export const SECRET_VARIABLE = "OFFPATH_WEBHOOK_SECRET";
export const SECRET_FORM =
  "whsec_ and then 24 to 64 random bytes in base64, as from: echo whsec_$(openssl rand -base64 32)";

export function newSecret(): string {
  return `whsec_${randomBytes(32).toString("base64")}`;
}

/** Several secrets, with spaces between, let a receiver change over without a gap. The error names only their `place`. */
export function keysIn(secrets: string, place: string): Buffer[] {
  return String(secrets)
    .trim()
    .split(/\s+/)
    .map((secret) => {
      const key = Buffer.from(/^whsec_([A-Za-z\d+/]+={0,2})$/.exec(secret)?.[1] ?? "", "base64");
      if (key.length >= 24 && key.length <= 64) return key;
      throw new InputError("bad-webhook-secret", `The secret in ${place} must be ${SECRET_FORM}`, { place });
    });
}

export function signedHeaders(keys: readonly Buffer[], id: string, body: string, now: number): Record<string, string> {
  const timestamp = String(Math.floor(now / 1000));
  const sign = (key: Buffer): string => createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": keys.map((key) => `v1,${sign(key)}`).join(" "),
  };
}

/** The secret in a file of an open store, which is made at the first call. */
export async function storedSecret(path: string): Promise<string> {
  try {
    const kept = await readFile(path, "utf8").catch((error) => (error.code === "ENOENT" ? "" : Promise.reject(error)));
    const secret = kept.trim() || newSecret();
    if (!kept.trim()) await writeFile(path, `${secret}\n`, { mode: 0o600, flush: true });
    // A copied store has often lost its modes, and some disks have none.
    await chmod(path, 0o600).catch(() => {});
    return secret;
  } catch (error) {
    throw fileError(path, error);
  }
}
