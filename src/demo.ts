import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Reporter } from "./core/reporter.ts";
import { type Review, type ReviewOptions, review } from "./review/review.ts";
import { DEMO_STORE } from "./review/store/store-folder.ts";
import { sample } from "./sample/sample.ts";
import type { ServeOptions } from "./serve/listen.ts";

export type DemoOptions = ServeOptions & Reporter & Pick<ReviewOptions, "store" | "reviewer">;

/** The review app on the synthetic sample, with its 40 known frauds and a model ready. */
export async function demo(options: DemoOptions = {}): Promise<Review> {
  const out = await mkdtemp(join(tmpdir(), "offpath-demo-"));
  try {
    const { log, known } = await sample({ out, onProgress: options.onProgress });
    const served = await review(log, { ...options, store: options.store ?? DEMO_STORE, labels: known });
    await served.ready;
    return served;
  } finally {
    await rm(out, { recursive: true, force: true });
  }
}
