import { deflateRawSync, inflateRawSync } from "node:zlib";
import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { DAY } from "../../log/time-units.ts";
import { checksum } from "../../model/model-file.ts";

/** A request that its sender has named, so that it counts once however often it comes. */
export interface KeyedRequest {
  readonly key: string;
  readonly bodyHash: string;
}

export const KEY_LIFE_MS = DAY;

export function requestOf(key: string | undefined, body: string): KeyedRequest | undefined {
  if (key === undefined) return undefined;
  if (!/^[ -~]{1,255}$/.test(key))
    throw new InputError(
      "bad-idempotency-key",
      `The Idempotency-Key ${quoted(key)} must be 1 to 255 ASCII characters, such as a UUID.`,
      { key },
    );
  return { key, bodyHash: checksum(body) };
}

/** The text that is kept under a request's key. */
export function packedReply({ bodyHash }: KeyedRequest, results: readonly object[]): string {
  return bodyHash + deflateRawSync(JSON.stringify(results), { level: 1 }).toString("base64");
}

/** The results that a request got the first time. To give them for other events would lose those unnoticed. */
export function repeatedReply<Result>({ key, bodyHash }: KeyedRequest, packed: string): Result[] {
  if (!packed.startsWith(bodyHash))
    throw new InputError(
      "idempotency-key-reused",
      `The Idempotency-Key ${quoted(key)} was used for other events. Give each batch a new key.`,
      { key },
    );
  return JSON.parse(inflateRawSync(Buffer.from(packed.slice(bodyHash.length), "base64")).toString());
}
