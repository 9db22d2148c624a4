import { shareInterval } from "../core/interval.ts";
import { Status } from "../labels/labels.ts";
import { type EventLog, wallTimeOf } from "../log/log.ts";
import type { Answers, Change, Conclusion } from "./finding.ts";
import { breachEvent, type Group } from "./group.ts";

/** What reviewers and the calendar add to an audit. */
export interface Standing {
  readonly status: Int8Array;
  readonly conclusions?: readonly Conclusion[];
  /** A time on the log's clock. */
  readonly since?: number;
  /** The cases that each finding had in an earlier list, by its id. It is used if there is no date. */
  readonly earlier?: ReadonlyMap<string, ReadonlySet<string>>;
  /** Lists up to so many discovered findings, also weak ones. */
  readonly count?: number;
}

export function answersIn({ cases }: Group, status: Int8Array): Answers {
  const [deviant, normal] = [Status.deviant, Status.normal].map(
    (wanted) => cases.filter((one) => status[one] === wanted).length,
  );
  return { deviant, normal, confirmed: deviant + normal ? shareInterval(deviant, deviant + normal) : undefined };
}

export function changeOf(
  log: EventLog,
  group: Group,
  { status, since, earlier }: Standing,
  conclusion?: Conclusion,
): Change | undefined {
  if ((since === undefined && !earlier) || !group.cases.length) return undefined;
  const before = [group, ...group.alsoBreaks].flatMap(({ id }) => earlier?.get(id) ?? [])[0];
  const isRecent = (one: number, member: number): boolean =>
    since === undefined
      ? !before?.has(log.caseIds[one])
      : wallTimeOf(log, breachEvent(log, group, member) ?? -1) >= since;
  const recent = group.cases.filter(isRecent);
  const newCases = recent.filter((one) => status[one] !== Status.normal).map((one) => log.caseIds[one]);
  if (conclusion?.decision === "accepted" || (recent.length && !newCases.length))
    return { status: "accepted", newCases: [] };
  const isKnown = !!before || !!conclusion || recent.length < group.cases.length;
  return { status: !recent.length ? "stopped" : isKnown ? "continuing" : "new", newCases };
}
