import { redisPlace } from "../../jobs/remote/redis.ts";
import { type WorkerOptions, worker } from "../../worker.ts";
import { serveUntilStopped } from "../serving.ts";
import { say, sayNotices } from "../terminal.ts";

export async function run(flags: WorkerOptions): Promise<void> {
  const running = await worker({ ...flags, onNotice: (_, notice) => sayNotices([notice]) });
  say(`Taking jobs from ${redisPlace(flags.redis)}.`);
  await serveUntilStopped(running);
}
