import type { MonitorBackend } from "../backends/backend.ts";

const MOST_WAIT_MS = 1000;

/** What the store answers, or nothing if it fails or is frozen. The page and the metrics matter most at such times. */
export function promptly<Answer>(
  { records }: MonitorBackend,
  ask: (records: MonitorBackend["records"]) => Promise<Answer>,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, MOST_WAIT_MS, undefined);
    ask(records)
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}
