import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Reporter } from "./core/reporter.ts";
import { train } from "./jobs/train.ts";
import { readLog } from "./log/read-log.ts";
import type { Model } from "./model/model.ts";
import { type CaseScore, score } from "./model/score.ts";
import type { Scheme } from "./sample/purchase.ts";
import { sample } from "./sample/sample.ts";

export interface Demo {
  readonly cases: number;
  readonly events: number;
  /** How many frauds the simulator planted, and how many of them the model was told of. */
  readonly frauds: number;
  readonly known: number;
  readonly model: Model;
  /** The other cases, the most suspect first, each with the scheme that was really planted in it, if any. */
  readonly suspects: readonly (CaseScore & { readonly scheme?: Scheme })[];
}

/** The main job on the synthetic sample: from 40 known frauds to a ranking of all other cases. */
export async function demo(
  options: Reporter & { readonly cases?: number; readonly seed?: number } = {},
): Promise<Demo> {
  const { seed, onProgress } = options;
  const out = await mkdtemp(join(tmpdir(), "offpath-demo-"));
  try {
    const { log: path, cases, events, frauds, known } = await sample({ ...options, out });
    const log = await readLog(path, { onProgress });
    const model = await train(log, { labels: known, seed, onProgress });
    const suspects = [...score(log, { model, onProgress })]
      .filter((row) => !known.includes(row.case))
      .sort((a, b) => b.score - a.score)
      .map((row) => ({ ...row, scheme: frauds.get(row.case) }));
    return { cases, events, frauds: frauds.size, known: known.length, model, suspects };
  } finally {
    await rm(out, { recursive: true, force: true });
  }
}
