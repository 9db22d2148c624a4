import { message } from "../../core/messages.ts";
import { counted, listed, thousands } from "../../core/words.ts";
import { olderColumns } from "../../ingest/merge/pair-columns.ts";
import { pairEvents } from "../../ingest/merge/pair-events.ts";
import { overlapOf } from "../../ingest/merge/reused-ids.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import type { Findings } from "./import-schemas.ts";

/** "3 added, 1 removed", without what is 0. */
export function tally(counts: Record<string, number>): string {
  const told = Object.entries(counts).flatMap(([what, count]) => (count ? `${thousands(count)} ${what}` : []));
  return told.join(", ") || "no change";
}

/** What it does to the cases, events and columns when `next` takes the place of `current`. */
export function logChanges(current: EventLog | undefined, next: EventLog): Findings {
  const pairing = current && pairEvents(current, next);
  const keptCases = pairing?.cases.length ?? 0;
  const keptEvents = pairing?.twins.reduce((count, twin) => count + Number(twin >= 0), 0) ?? 0;
  const cases = { added: next.caseIds.length - keptCases, removed: (current?.caseIds.length ?? 0) - keptCases };
  const events = {
    added: next.time.length - keptEvents,
    changed: pairing?.changed ?? 0,
    removed: (current?.time.length ?? 0) - keptEvents,
  };
  const before = current ? olderColumns(current, next) : [];
  const added = next.attributes.filter((_, at) => !before[at]).map(({ name }) => name);
  const removed = (current?.attributes ?? []).filter((column) => !before.includes(column)).map(({ name }) => name);
  const retyped = next.attributes.flatMap(({ name, type }, at) =>
    before[at] && before[at].type !== type && before[at].type !== "empty" ? name : [],
  );
  const columns = Object.entries({ added, "of another type": retyped, removed }).flatMap(([what, names]) =>
    names.length ? `${listed(names)} ${what}` : [],
  );
  const gone = current?.caseIds.filter((id) => !casePlaces(next).has(id)) ?? [];
  const changedColumns = pairing?.changedColumns ?? [];
  const warnings = [
    gone.length &&
      message("cases-lost", `The review loses ${counted(gone.length, "case")}: ${listed(gone, 3)}.`, {
        cases: gone.length,
      }),
    events.removed &&
      message("events-lost", `The review loses ${counted(events.removed, "event")}.`, { events: events.removed }),
    removed.length &&
      message("columns-lost", `The review loses ${counted(removed.length, "column")}: ${listed(removed)}.`, {
        columns: removed,
      }),
    events.changed &&
      message(
        "values-changed",
        `The values of ${counted(events.changed, "event")} change, in ${listed(changedColumns)}.`,
        { events: events.changed, columns: changedColumns },
      ),
  ];
  return {
    changes: [
      { topic: "Cases", text: `${tally(cases)}; ${thousands(next.caseIds.length)} in all` },
      { topic: "Events", text: `${tally(events)}; ${thousands(next.time.length)} in all` },
      { topic: "Columns", text: columns.join("; ") || "no change" },
    ],
    warnings: warnings.filter((warning) => warning !== 0),
  };
}

/** How a new file stands to the log under review. */
export function overlapFindings(current: EventLog, fresh: EventLog, isAdded: boolean): Findings {
  const pairing = pairEvents(current, fresh);
  const { shared, strangers } = overlapOf(current, fresh, pairing);
  // Labels go by id, so a log that uses the same ids for other cases would get wrong ones.
  const warnings =
    strangers > shared / 2
      ? [
          message(
            "ids-reused",
            `${fresh.name} shares ${counted(shared, "id")} with the current log, but ${thousands(strangers)} of them seem ` +
              "to be other cases, which would get their labels. For other cases, start offpath with a new store.",
            { file: fresh.name, shared, otherCases: strangers },
          ),
        ]
      : [];
  if (!isAdded) return { warnings };
  const repeated = pairing.twins.reduce((count, twin) => count + Number(twin >= 0), 0);
  const inFresh = new Set(olderColumns(current, fresh));
  const lacking = current.attributes.filter((column) => !inFresh.has(column)).map(({ name }) => name);
  const notices = [
    repeated &&
      message(
        "events-repeated",
        `Counted once, since the log has them already: ${counted(repeated, "event")} of ${fresh.name}.`,
        { file: fresh.name, events: repeated },
      ),
    pairing.seconds &&
      message(
        "events-added-beside",
        `Added beside an event of the same activity and time, since the values differ: ${counted(pairing.seconds, "event")}.`,
        { events: pairing.seconds },
      ),
    lacking.length &&
      message("columns-lacking", `${fresh.name} lacks ${listed(lacking)}. The values that the log has there stay.`, {
        file: fresh.name,
        columns: lacking,
      }),
  ];
  return { warnings, notices: notices.filter((notice) => notice !== 0) };
}
