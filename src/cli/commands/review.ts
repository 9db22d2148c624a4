import { neededLabels } from "../../review/import/label-plan.ts";
import { type ReviewOptions, review } from "../../review/review.ts";
import { checkedControls } from "../../rules/controls/controls.ts";
import { openInBrowser, serveUntilStopped } from "../serving.ts";
import { onProgress, say, sayNotices } from "../terminal.ts";
import { labelsIn } from "../training-flags.ts";

type Flags = Omit<ReviewOptions, "labels"> & { labels?: string; open: boolean };

export async function run(path: string | string[] | undefined, flags: Flags): Promise<void> {
  const controls = await checkedControls(flags.controls);
  const labels = await labelsIn(flags, [path ?? []].flat());
  if (labels && !flags.yes) neededLabels(flags.labels ?? "", labels);
  const served = await review(path, { ...flags, labels, controls, onProgress });
  sayNotices(served.codedNotices);
  say(`Every answer is kept in ${served.store}.`);
  await serveUntilStopped(served, flags.open ? () => openInBrowser(served) : undefined);
}
