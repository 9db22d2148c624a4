import { audit, type Survey } from "../../findings/audit.ts";
import { controlGroups } from "../../findings/control-groups.ts";
import { Listing } from "../../findings/listing.ts";
import { type CaseLabel, matchLabels } from "../../labels/labels.ts";
import { chosenAmounts, evidentAmounts } from "../../log/amounts.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import type { AnalysisChoices } from "../import/stored-choices.ts";
import { FindingViews, snapshotOf, type ViewInput } from "./finding-views.ts";

export interface FindingJob extends Pick<ViewInput, "conclusions" | "postponed"> {
  readonly view: keyof FindingViews | "controlSnapshot";
  readonly request: object;
  readonly labels: readonly CaseLabel[];
  /** The text of a controls file. */
  readonly controls?: string;
  readonly options: AnalysisChoices;
  /** A `Snapshot` as JSON, which reaches a thread much sooner than its many ids would. */
  readonly earlier?: string;
  /** Jobs with the same number differ only in their view and request. */
  readonly version?: number;
}

/** Answers requests about one log. The audit is made once, and the controls are run again only when they change. */
export function findingJobs(log: EventLog, survey?: Survey): (job: FindingJob) => Promise<unknown> {
  let listing: Listing | undefined;
  let controls: (ViewInput["controls"] & { text?: string }) | undefined;
  let earlier: { text?: string; snapshot?: ViewInput["earlier"] } = {};
  let latest: { version?: number; views: FindingViews } | undefined;
  return async ({ view, request, labels, options, version, ...job }) => {
    if (!controls || controls.text !== job.controls)
      controls = { ...controlGroups(log, job.controls, options), text: job.controls };
    if (view === "controlSnapshot") return controls.groups.map((group) => snapshotOf(log, group, false));
    if (!latest || version === undefined || latest.version !== version) {
      const places = casePlaces(log);
      const inLog = labels.filter((label) => places.has(label.case));
      const { status } = matchLabels(log, inLog);
      const amounts = options.valueColumn === undefined ? evidentAmounts(log) : chosenAmounts(log, options.valueColumn);
      listing ??= new Listing(await audit(log, { status }, { ...options, threads: 1 }, survey), amounts);
      if (earlier.text !== job.earlier)
        earlier = { text: job.earlier, snapshot: job.earlier && JSON.parse(job.earlier) };
      const input = { ...job, status, controls, options, earlier: earlier.snapshot };
      latest = { version, views: new FindingViews(listing, input) };
    }
    return latest.views[view](request as never);
  };
}
