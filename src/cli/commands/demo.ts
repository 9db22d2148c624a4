import { type DemoOptions, demo } from "../../demo.ts";
import { openInBrowser, serveUntilStopped } from "../serving.ts";
import { onProgress, say } from "../terminal.ts";

export async function run(flags: DemoOptions & { open: boolean }): Promise<void> {
  const served = await demo({ ...flags, onProgress });
  const known = flags.labels ? "knows 40 of them" : "starts with none of them: it looks for what is unusual";
  say(
    `This is a synthetic log of 20,000 purchases. About 400 are planted frauds, and the model ${known}.`,
    `Your answers are kept in ${served.store}. Delete that folder to start afresh.`,
    "For your own log, run: offpath review",
  );
  await serveUntilStopped(served, flags.open ? () => openInBrowser(served) : undefined);
}
