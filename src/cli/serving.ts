import { once } from "node:events";
import { rmSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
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

/** Every account can read a browser's command line, so it gets a private file that leads on to the address. */
export async function openInBrowser({ url, store }: { url: string; store: string }): Promise<void> {
  const path = join(store, "open.html");
  try {
    await rm(path, { force: true });
    const page = `<!doctype html><meta http-equiv="refresh" content="0;url=${url}"><a href="${url}">Open offpath</a>\n`;
    await writeFile(path, page, { mode: 0o600, flag: "wx" });
    process.once("exit", () => rmSync(path, { force: true }));
    const { default: open } = await import("open");
    await open(pathToFileURL(path).href);
  } catch {
    say("No browser could be started. Open the address yourself.");
  }
}
