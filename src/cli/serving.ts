import { once } from "node:events";
import { printLines, say } from "./terminal.ts";

/**
 * Prints a service's address, does `meanwhile`, and keeps the service up until Ctrl-C or a request to stop. A second
 * one ends the process at once.
 */
export async function serveUntilStopped(
  service: { readonly url?: string; close(): Promise<void> },
  meanwhile?: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  const stop = (): void => {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    stopping.abort();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  try {
    if (service.url) await printLines([service.url]);
    say("Press Ctrl-C to stop.");
    await meanwhile?.(stopping.signal);
    await stopped;
  } finally {
    await service.close();
  }
}

export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  await open(url).catch(() => say("No browser could be started. Open the address yourself."));
}
