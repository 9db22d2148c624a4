import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Reporter } from "./core/reporter.ts";
import { type Review, type ReviewOptions, review } from "./review/review.ts";
import { DEMO_STORES } from "./review/store/store-folder.ts";
import { sample } from "./sample/sample.ts";
import type { ServeOptions } from "./serve/listen.ts";

export type DemoOptions = ServeOptions &
  Reporter &
  Pick<ReviewOptions, "store" | "reviewer"> & {
    /** `false` starts without the known frauds, in a store of its own. */
    readonly labels?: boolean;
  };

/** The review app on the synthetic sample, with a model ready. It knows 40 frauds, unless `labels` is false. */
export async function demo(options: DemoOptions = {}): Promise<Review> {
  const { labels = true, store = DEMO_STORES[labels ? "labelled" : "unlabelled"] } = options;
  const out = await mkdtemp(join(tmpdir(), "offpath-demo-"));
  try {
    const { log, known } = await sample({ out, onProgress: options.onProgress });
    const served = await review(log, { ...options, store, labels: labels ? known : undefined });
    await served.ready;
    return served;
  } finally {
    await rm(out, { recursive: true, force: true });
  }
}
