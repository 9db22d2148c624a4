import type { Database } from "../../serve/database.ts";
import { KEY_LIFE_MS } from "./idempotency.ts";

const MOST_REPLY_BYTES = 256 << 20;

export function keptReply(database: Database, key: string): string | undefined {
  const query = "SELECT reply FROM replies WHERE key = ? AND at > ?";
  return database.all<{ reply: string }>(query, key, Date.now() - KEY_LIFE_MS)[0]?.reply;
}

/** Each row has the bytes of all replies up to it, so those past the limit are found without adding them up. */
export function keepReply(database: Database, key: string, reply: string, mostBytes = MOST_REPLY_BYTES): void {
  const [{ before }] = database.all<{ before: number }>("SELECT ifnull(max(total_bytes), 0) AS before FROM replies");
  const totalBytes = before + key.length + reply.length;
  database.run("DELETE FROM replies WHERE at <= ?", Date.now() - KEY_LIFE_MS);
  database.run("DELETE FROM replies WHERE total_bytes <= ?", totalBytes - mostBytes);
  database.run("REPLACE INTO replies VALUES (?, ?, ?, ?)", totalBytes, key, Date.now(), reply);
}
