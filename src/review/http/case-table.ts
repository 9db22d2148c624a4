import { range, ranked } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { caseLength, caseTimes, type EventLog } from "../../log/log.ts";
import type { Scoring } from "../retraining/scorings.ts";
import type { ReviewService } from "../review-service.ts";
import type { ReviewedLog } from "../reviewed-log.ts";
import type { Table, TableRequest } from "../schemas.ts";
import type { Standing } from "../store/decision-log.ts";
import { casesWith } from "./case-search.ts";

type Sort = Exclude<TableRequest["sort"], "score">;

/** An answer gets a second look when a fit that never saw it gives the other label at least this chance. */
const DOUBT = 0.5;

const orders = new WeakMap<EventLog, Map<Sort, Int32Array>>();

/** One page of the cases that passed a search and a filter at one moment, with the labels that they have now. */
export async function caseTable(service: ReviewService, request: TableRequest): Promise<Table> {
  const { filter, sort, order, offset, limit } = request;
  const { decisionLog } = service;
  const [version, asked] = request.asOf?.split(".").map(Number) ?? [];
  const reviewed = await logWithScores(service, version, filter);
  const { log, places } = reviewed;
  const entry = Math.min(asked ?? Infinity, decisionLog.lastEntry);
  const [scoring, standings] = [
    reviewed.scorings.by(version, reviewed.retrainer.current),
    decisionLog.standingsAt(entry),
  ];
  const search = request.search.trim().toLowerCase();
  const doubtAbout = (id: string): number => {
    const [label, heldOut] = [standings.get(id)?.label, scoring?.heldOut.get(id)];
    return !label || heldOut === undefined ? 0 : label === "normal" ? heldOut : 1 - heldOut;
  };
  const idsWhere = (passes: (standing: Standing, id: string) => unknown): string[] =>
    [...standings].flatMap(([id, standing]) => (passes(standing, id) ? id : []));
  const page = (total: number, ids: Iterable<string>): Table => ({
    total,
    offset,
    asOf: `${scoring?.version ?? 0}.${entry}`,
    latest: `${reviewed.retrainer.current?.round.version ?? 0}.${decisionLog.lastEntry}`,
    rows: Array.from(ids, (id) => rowOf(reviewed, scoring, id, decisionLog.standingOf(id))),
  });

  const found = search ? casesWith(log, search) : new Uint8Array(log.caseIds.length).fill(1);
  const inNotes = new Set(
    search ? idsWhere(({ notes }) => notes.some((note) => note.toLowerCase().includes(search))) : [],
  );
  const isFound = (id: string): boolean =>
    inNotes.has(id) || (places.has(id) ? found[places.get(id) ?? 0] === 1 : id.toLowerCase().includes(search));
  const chosen = {
    all: () => [],
    flagged: () => idsWhere(({ label }) => label),
    unlabelled: () => idsWhere(({ label }) => label),
    deviant: () => idsWhere(({ label }) => label === "deviant"),
    normal: () => idsWhere(({ label }) => label === "normal"),
    postponed: () => idsWhere(({ postponed }) => postponed),
    disputed: () => idsWhere(({ disputed }) => disputed),
    changed: () =>
      idsWhere(
        ({ label, decision }, id) =>
          label && places.has(id) && caseLength(log, places.get(id) ?? 0) > (decision?.events ?? Infinity),
      ),
    gone: () => idsWhere((_, id) => !places.has(id)),
    doubted: () => idsWhere((_, id) => doubtAbout(id) >= DOUBT).sort((a, b) => doubtAbout(b) - doubtAbout(a)),
  }[filter]();
  if (filter === "doubted") {
    const ids = chosen.filter(isFound);
    return page(ids.length, ids.slice(offset, offset + limit));
  }

  // For the first three filters, the chosen cases are those that are left out.
  const leavesOut = filter === "all" || filter === "flagged" || filter === "unlabelled";
  const isChosen = new Uint8Array(found.length);
  const elsewhere = leavesOut ? [] : chosen.filter((id) => !places.has(id) && isFound(id));
  for (const id of chosen) isChosen[places.get(id) ?? -1] = 1;
  for (const id of inNotes) found[places.get(id) ?? -1] = 1;
  const falling = sort === "score" ? (scoring?.ranking ?? range(found.length)) : fallingBy(log, sort);
  const kept = (order === "up" ? falling.toReversed() : falling).filter(
    (at) =>
      found[at] &&
      isChosen[at] !== Number(leavesOut) &&
      (filter !== "flagged" || (scoring && scoring.scores[at] >= scoring.threshold)),
  );
  const [from, to] = [offset, offset + limit].map((place) => Math.max(0, place - kept.length));
  const ids = Array.from(kept.subarray(offset, offset + limit), (at) => log.caseIds[at]);
  return page(kept.length + elsewhere.length, [...ids, ...elsewhere.slice(from, to)]);
}

/** Waits for the scores that are still on their way after a restart, since a list keeps what it began with. */
async function logWithScores(
  service: ReviewService,
  version: number | undefined,
  filter: TableRequest["filter"],
): Promise<ReviewedLog> {
  const { retrainer, scorings } = service.neededLog();
  if (version === 0 || !service.store.rounds.length) return service.neededLog();
  if (!retrainer.current && !scorings.by(version, undefined)) await retrainer.ready;
  if (
    filter === "doubted" &&
    retrainer === service.reviewed?.retrainer &&
    !scorings.by(version, retrainer.current)?.heldOut.size
  )
    await retrainer.caughtUp;
  return service.neededLog();
}

function rowOf(
  { log, places, retrainer }: ReviewedLog,
  scoring: Scoring | undefined,
  id: string,
  standing: Standing,
): Table["rows"][number] {
  const { label, postponed, disputed, decision, notes } = standing;
  const reviewer = decision?.source === "import" ? "imported" : decision?.reviewer;
  const row = { case: id, flagged: false, label, postponed, disputed, reviewer, note: notes.at(-1) };
  const caseIndex = places.get(id);
  if (caseIndex === undefined) return row;
  const { start, duration } = caseTimes(log, caseIndex);
  return {
    ...row,
    score: scoring?.scores[caseIndex],
    flagged: !!scoring && scoring.scores[caseIndex] >= scoring.threshold,
    incomplete: !!retrainer.current?.explaining.open?.[caseIndex] || undefined,
    heldOut: scoring?.heldOut.get(id),
    events: caseLength(log, caseIndex),
    ...(Number.isNaN(duration) ? {} : { start, offset: log.offsets?.[log.caseStart[caseIndex]], duration }),
  };
}

function fallingBy(log: EventLog, sort: Sort): Int32Array {
  const { caseIds } = log;
  // Shorter ids count as lower, so that 9 comes before 10.
  const byId = (a: number, b: number): number =>
    caseIds[b].length - caseIds[a].length || (caseIds[b] < caseIds[a] ? -1 : 1);
  const sorted = (): Int32Array =>
    sort === "case"
      ? new Int32Array([...caseIds.keys()].sort(byId))
      : ranked(
          new Float64Array(caseIds.length).map((_, at) =>
            sort === "events" ? caseLength(log, at) : caseTimes(log, at)[sort] || 0,
          ),
        );
  return once(
    once(orders, log, () => new Map()),
    sort,
    sorted,
  );
}
