import type { Served } from "../serve/listen.ts";
import { printLines, say } from "./terminal.ts";

/** Resolves at the first Ctrl-C or request to stop. A second one ends the process at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}

/** Prints a server's address, and keeps it up until it is told to stop. */
export async function serveUntilStopped(served: Served, inBrowser: boolean): Promise<void> {
  const stopped = stopRequested();
  try {
    await printLines([served.url]);
    say("Press Ctrl-C to stop.");
    if (inBrowser) {
      const { default: open } = await import("open");
      await open(served.url).catch(() => say("No browser could be started. Open the address yourself."));
    }
    await stopped;
  } finally {
    await served.close();
  }
}
