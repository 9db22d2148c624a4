import { type AuditOptions, audit } from "../../findings/audit.ts";
import { controlGroups } from "../../findings/control-groups.ts";
import { Listing } from "../../findings/listing.ts";
import { type CaseLabel, matchLabels } from "../../labels/labels.ts";
import { evidentAmounts } from "../../log/amounts.ts";
import type { EventLog } from "../../log/log.ts";
import { FindingViews, type ViewInput } from "./finding-views.ts";

export interface FindingJob extends Pick<ViewInput, "conclusions" | "postponed" | "earlier"> {
  readonly view: keyof FindingViews;
  readonly request: object;
  readonly labels: readonly CaseLabel[];
  readonly controls?: string;
  readonly options: AuditOptions;
}

/** Answers requests about one log. The audit is made once, and the controls are run again only when they change. */
export function findingJobs(log: EventLog): (job: FindingJob) => Promise<unknown> {
  let listing: Listing | undefined;
  let controls: (ViewInput["controls"] & { text?: string }) | undefined;
  return async ({ view, request, labels, options, ...job }) => {
    const { status } = matchLabels(log, labels);
    listing ??= new Listing(await audit(log, { status }, { ...options, threads: 1 }), evidentAmounts(log));
    if (!controls || controls.text !== job.controls)
      controls = { ...controlGroups(log, job.controls, options), text: job.controls };
    return new FindingViews(listing, { ...job, status, controls })[view](request as never);
  };
}
